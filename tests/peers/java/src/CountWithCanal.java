import com.taobao.tddl.dbsync.binlog.*;
import com.taobao.tddl.dbsync.binlog.event.*;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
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
    // Each event gets a buffer of its own, as from a server.
    try (var input = new BufferedInputStream(new FileInputStream(args[0]), 1 << 16)) {
      input.skipNBytes(4);
      for (byte[] header; (header = input.readNBytes(19)).length > 0; ) {
        var event = Arrays.copyOf(header, ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(9));
        input.readNBytes(event, header.length, event.length - header.length);
        rows += rowsOf(decoder.decode(new LogBuffer(event, 0, event.length), context));
      }
    }
    System.out.println(rows);
  }
}
