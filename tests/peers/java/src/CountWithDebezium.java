import com.github.shyiko.mysql.binlog.BinaryLogFileReader;
import com.github.shyiko.mysql.binlog.event.*;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer.CompatibilityMode;
import java.io.BufferedInputStream;
import java.io.FileInputStream;

/** Counts a log's row changes with Debezium's binlog client, which makes neither strings nor dates here. */
public class CountWithDebezium {
  static long rowsOf(Event event) {
    EventData data = event.getData();
    if (data instanceof WriteRowsEventData it) return it.getRows().size();
    if (data instanceof UpdateRowsEventData it) return it.getRows().size();
    if (data instanceof DeleteRowsEventData it) return it.getRows().size();
    if (data instanceof TransactionPayloadEventData it)
      return it.getUncompressedEvents().stream().mapToLong(CountWithDebezium::rowsOf).sum();
    return 0;
  }

  public static void main(String[] args) throws Exception {
    var deserializer = new EventDeserializer();
    deserializer.setCompatibilityMode(
        CompatibilityMode.DATE_AND_TIME_AS_LONG, CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY);
    var input = new BufferedInputStream(new FileInputStream(args[0]), 1 << 16);
    long rows = 0;
    try (var reader = new BinaryLogFileReader(input, deserializer)) {
      for (Event event; (event = reader.readEvent()) != null; ) rows += rowsOf(event);
    }
    System.out.println(rows);
  }
}
