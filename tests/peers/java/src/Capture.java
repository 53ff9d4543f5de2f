import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.OutputStream;
import java.util.Properties;

/** Runs Debezium's embedded engine until it stops or standard input ends. Each argument is `name=value`. */
public class Capture {
  public static void main(String[] args) throws Exception {
    var settings = new Properties();
    for (var arg : args) settings.setProperty(arg.split("=", 2)[0], arg.split("=", 2)[1]);
    var engine =
        DebeziumEngine.create(Json.class)
            .using(settings)
            .notifying(it -> System.out.println(it.destination() + "\t" + it.key() + "\t" + it.value()))
            .using(
                (isOk, message, error) -> {
                  if (error != null) error.printStackTrace();
                  Runtime.getRuntime().halt(isOk ? 0 : 1);
                })
            .build();
    new Thread(engine).start();
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
