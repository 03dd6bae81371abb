package dev.skep.metastore.auth;

import static dev.skep.metastore.model.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.util.JSONObjectUtils;
import dev.skep.metastore.config.Secrets;
import dev.skep.metastore.config.Setting;
import dev.skep.thrift.SetupException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Reads an identity provider's JSON documents, within a time and a size. Every failure is a {@link
 * SetupException}.
 */
final class ProviderClient {
  private static final Duration WAIT = Duration.ofSeconds(5);
  private static final int MOST_BYTES = 1 << 20;
  private static final String TOO_LARGE = "it is larger than 1 MiB";

  /** OAuth's reason for a refusal. The rest of the answer may quote a secret. */
  private static final Pattern ERROR_CODE = Pattern.compile("\"error\"\\s*:\\s*\"([a-z_]{1,40})\"");

  /** No name is looked up, since it may lead elsewhere tomorrow. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  private final boolean allowsPlainHttp;
  private final @Nullable ServiceAccount account;
  private final HttpClient http;

  /** With an account, only its cluster's servers are trusted, and they are shown its token. */
  ProviderClient(boolean allowsPlainHttp, @Nullable ServiceAccount account) {
    this.allowsPlainHttp = allowsPlainHttp;
    this.account = account;
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(WAIT);
    http = (account == null ? builder : builder.sslContext(account.trust())).build();
  }

  static String show(Object address) {
    return Secrets.hideInLocation(address.toString());
  }

  /** The {@code Authorization} header with which a client of OAuth 2 logs in. */
  static String basicLogin(String id, String secret) {
    String login = URLEncoder.encode(id, UTF_8) + ":" + URLEncoder.encode(secret, UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }

  /**
   * Checks an address on the web.
   *
   * @param source what named it
   */
  URI webAddress(String text, String source) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) {
      uri = URI.create("");
    }
    boolean isPlain = "http".equalsIgnoreCase(uri.getScheme());
    if (!(isPlain || "https".equalsIgnoreCase(uri.getScheme()))
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getUserInfo() != null) {
      throw new SetupException(
          "%s names %s. Make it a URL such as https://HOST/PATH, with no login in it."
              .formatted(source, quote(show(text))));
    }
    if (isPlain && account != null) {
      throw new SetupException(
          "%s names %s, to which the token in %s would go unencrypted. Use https."
              .formatted(source, show(text), Setting.KUBERNETES_ACCOUNT.key()));
    }
    if (isPlain && !allowsPlainHttp && !LOOPBACK.matcher(uri.getHost()).matches()) {
      throw new SetupException(
          ("%s names %s, without TLS, so whoever can answer in its place could log in as anyone."
                  + " Use https, or on a network that you trust set %s to true.")
              .formatted(source, show(text), Setting.OAUTH_PLAIN_HTTP.key()));
    }
    return uri;
  }

  /**
   * Looks up one of the issuer's addresses, such as {@code jwks_uri}, in its discovery document.
   */
  URI discover(String issuer, String entry) {
    URI uri = URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
    Map<String, Object> document = get(uri);
    if (!(document.get("issuer") instanceof String named)
        || !(document.get(entry) instanceof String address)) {
      throw new SetupException(
          "%s does not name an issuer and its %s. Check the issuer's URL."
              .formatted(show(uri), entry));
    }
    if (!Issuer.isSame(issuer, named)) {
      throw new SetupException(
          ("%s calls its issuer %s. Set the issuer to that. If this server reaches the provider by"
                  + " another name, also set the URL of its keys.")
              .formatted(show(uri), quote(named)));
    }
    return webAddress(address, show(uri));
  }

  Map<String, Object> get(URI uri) {
    if ("file".equalsIgnoreCase(uri.getScheme())) {
      return parse(uri, readFile(uri));
    }
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (account != null) {
      request.header("Authorization", "Bearer " + account.token());
    }
    return send(uri, request);
  }

  private static String readFile(URI uri) {
    Path file = Path.of(uri);
    if (!Files.isRegularFile(file)) {
      throw cannotRead(uri, "there is no such file", "Create it");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw cannotRead(uri, TOO_LARGE, "Check the path");
      }
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw cannotRead(uri, e.toString(), "Let the server's user read it");
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its outcome goes to the answer.
  Map<String, Object> send(URI uri, HttpRequest.Builder request) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> answer = new CompletableFuture<>();
    CompletableFuture<HttpResponse<Void>> exchange =
        http.sendAsync(
            request.header("Accept", "application/json, application/jwk-set+json").build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part -> {
                  if (body.size() <= MOST_BYTES) {
                    part.ifPresent(body::writeBytes);
                  }
                  if (body.size() > MOST_BYTES) {
                    answer.completeExceptionally(new IOException(TOO_LARGE));
                  }
                }));
    exchange.whenComplete(
        (response, failure) -> {
          if (failure == null) {
            answer.complete(response);
          } else {
            answer.completeExceptionally(failure);
          }
        });
    try {
      // A request's own timeout would end with the headers.
      HttpResponse<Void> response = answer.get(WAIT.toMillis(), TimeUnit.MILLISECONDS);
      String text = body.toString(UTF_8);
      checkStatus(uri, response, text);
      return parse(uri, text);
    } catch (ExecutionException e) {
      throw cannotReach(uri, e);
    } catch (TimeoutException e) {
      throw cannotRead(
          uri, "no answer within " + WAIT.toSeconds() + " s", "Check that its server is running");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cannotRead(uri, "the metastore is stopping", "Ask another");
    } finally {
      exchange.cancel(true);
    }
  }

  private SetupException cannotReach(URI uri, ExecutionException failure) {
    String advice = "Check the URL, and that its server is running";
    if (failure.getCause() instanceof SSLException) {
      advice =
          (account == null
                  ? "The JVM's trust store"
                  : "The ca.crt in " + Setting.KUBERNETES_ACCOUNT.key())
              + " must vouch for its certificate";
    }
    // The JDK's has no message.
    boolean isUnreachable = failure.getCause() instanceof ConnectException;
    return cannotRead(
        uri, isUnreachable ? "cannot connect" : SetupException.reason(failure), advice);
  }

  private static void checkStatus(URI uri, HttpResponse<Void> response, String body) {
    int status = response.statusCode();
    if (status != 200) {
      String advice =
          status == 401 || status == 403
              ? "Check the metastore's own login there, and its rights"
              : response
                  .headers()
                  .firstValue("Location")
                  .map(target -> "Redirects are not followed, so name " + quote(show(target)))
                  .orElse("Check the URL, and its server's log");
      Matcher error = ERROR_CODE.matcher(body);
      throw cannotRead(
          uri,
          "the answer has the status " + status + (error.find() ? ", " + error.group(1) : ""),
          advice);
    }
  }

  private static Map<String, Object> parse(URI uri, String text) {
    try {
      Map<String, Object> document = JSONObjectUtils.parse(text);
      if (document != null) {
        return document;
      }
    } catch (ParseException e) {
      // Said below, without the parser's quotation of what may be secret.
    }
    throw cannotRead(uri, "it is not a JSON object", "Check the URL");
  }

  private static SetupException cannotRead(URI uri, String reason, String advice) {
    return new SetupException("Cannot read %s: %s. %s.".formatted(show(uri), reason, advice));
  }
}
