import com.taobao.tddl.dbsync.binlog.*;
import com.taobao.tddl.dbsync.binlog.event.*;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;

/** Counts a log's row changes with canal's decoder, which finds a row's end only by reading its values. */
public class CountWithCanal {
  static final LogDecoder decoder = new LogDecoder(LogEvent.UNKNOWN_EVENT, LogEvent.ENUM_END_EVENT);
  static final LogContext context = new LogContext();

  static void skipImage(RowsLogBuffer buffer, TableMapLogEvent table, BitSet present) {
    var columns = table.getColumnInfo();
    for (int at = 0; at < columns.length; at++)
      if (present.get(at)) buffer.nextValue(null, at, columns[at].type, columns[at].meta, true);
  }

  static long rowsOf(LogEvent event) throws Exception {
    long rows = 0;
    if (event instanceof TransactionPayloadLogEvent) {
      for (var inner : decoder.processIterateDecode(event, context)) rows += rowsOf(inner);
    } else if (event instanceof RowsLogEvent it) {
      var buffer = it.getRowsBuf(StandardCharsets.ISO_8859_1);
      for (; buffer.nextOneRow(it.getColumns()); rows++) {
        skipImage(buffer, it.getTable(), it.getColumns());
        if (it instanceof UpdateRowsLogEvent && buffer.nextOneRow(it.getChangeColumns(), true))
          skipImage(buffer, it.getTable(), it.getChangeColumns());
      }
    }
    return rows;
  }

  public static void main(String[] args) throws Exception {
    long rows = 0;
    context.setLogPosition(new LogPosition("log"));
    try (var input = new FileLogFetcher(1 << 16)) {
      input.open(args[0]);
      while (input.fetch())
        for (LogEvent event; (event = decoder.decode(input, context)) != null; ) rows += rowsOf(event);
    }
    System.out.println(rows);
  }
}
