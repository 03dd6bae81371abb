package dev.skep.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Calls a REST catalog on the caller's own thread. The JDK keeps the connection between calls. */
final class RestClient {
  private static final int CALL_MILLIS = 600_000;

  /** The body of a success, which has arrived whole and has not been parsed. */
  static final class Reply {
    private final byte[] body;

    private Reply(byte[] body) {
      this.body = body;
    }

    JsonNode json() throws IOException {
      return JsonUtil.mapper().readTree(body);
    }

    TableMetadata table() throws IOException {
      JsonNode json = json();
      return TableMetadataParser.fromJson(
          JsonUtil.getString("metadata-location", json), JsonUtil.get("metadata", json));
    }
  }

  private final URI address;

  /** The address is what a client has as its {@code uri}. */
  RestClient(URI address) {
    this.address = address;
  }

  Reply get(String path) throws IOException {
    return reply(open("GET", path));
  }

  void delete(String path) throws IOException {
    reply(open("DELETE", path));
  }

  Reply post(String path, String json) throws IOException {
    HttpURLConnection request = open("POST", path);
    request.setRequestProperty("Content-Type", "application/json");
    request.setDoOutput(true);
    try (OutputStream out = request.getOutputStream()) {
      out.write(json.getBytes(UTF_8));
    }
    return reply(request);
  }

  private HttpURLConnection open(String method, String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection)
            URI.create(address + "/v1" + path).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod(method);
    request.setRequestProperty("Accept", "application/json");
    request.setConnectTimeout(CALL_MILLIS);
    request.setReadTimeout(CALL_MILLIS);
    return request;
  }

  private static Reply reply(HttpURLConnection request) throws IOException {
    int status = request.getResponseCode();
    try (InputStream in = status < 400 ? request.getInputStream() : request.getErrorStream()) {
      byte[] body = in == null ? new byte[0] : in.readAllBytes();
      if (status / 100 != 2) {
        throw new SetupException(
            "%s %s got %s: %.500s"
                .formatted(
                    request.getRequestMethod(), request.getURL(), status, new String(body, UTF_8)));
      }
      return new Reply(body);
    }
  }
}
