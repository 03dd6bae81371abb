package dev.skep.metastore.auth;

import static dev.skep.metastore.model.Reason.DENIED;
import static dev.skep.metastore.model.Reason.UNAVAILABLE;
import static dev.skep.metastore.model.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.thrift.Durations;
import dev.skep.thrift.SetupException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the provider what a token stands for (RFC 7662), so that it need not be a JWT. */
final class Introspection {
  private static final Logger LOG = LoggerFactory.getLogger(Introspection.class);
  private static final String ENTRY = "introspection_endpoint";

  private final ProviderClient client;
  private final Issuer issuer;
  private final String login;
  private final SharedAnswers<URI> endpoint;
  private final SharedAnswers<JWTClaimsSet> answers;
  private final AtomicReference<String> lastFailure = new AtomicReference<>("");

  Introspection(Settings settings, ProviderClient client, Issuer issuer) {
    this.client = client;
    this.issuer = issuer;
    String id = settings.required(Setting.OAUTH_CLIENT, "Introspection");
    String secret = settings.password(Setting.OAUTH_SECRET);
    if (secret.isEmpty()) {
      throw new SetupException(
          "Introspection needs %s. Set it.".formatted(Setting.OAUTH_SECRET.key()));
    }
    login = ProviderClient.basicLogin(id, secret);
    endpoint = new SharedAnswers<>(Duration.ofMinutes(5), 1, issuer.clock());
    answers = new SharedAnswers<>(cacheTime(settings), cacheSize(settings), issuer.clock());
  }

  private static Duration cacheTime(Settings settings) {
    String text = settings.used(Setting.OAUTH_CACHE_TIME);
    return Durations.parse(text)
        .orElseThrow(() -> wrong(Setting.OAUTH_CACHE_TIME, text, "a time such as 60s, or to 0"));
  }

  private static int cacheSize(Settings settings) {
    String text = settings.used(Setting.OAUTH_CACHE_SIZE);
    if (!text.matches("\\d{1,9}")) {
      throw wrong(Setting.OAUTH_CACHE_SIZE, text, "a number of tokens");
    }
    return Integer.parseInt(text);
  }

  private static SetupException wrong(Setting setting, String value, String wanted) {
    return new SetupException(
        "%s is %s. Set it to %s.".formatted(setting.key(), quote(value), wanted));
  }

  Account verify(String token) {
    // A kept answer is checked each time, since its token may have expired meanwhile.
    return issuer.admit(answers.get(Fingerprints.of(token), () -> claimsOf(token)));
  }

  private JWTClaimsSet claimsOf(String token) {
    JWTClaimsSet claims;
    try {
      claims =
          ask(token)
              .orElseThrow(
                  () ->
                      DENIED.because(
                          "%s says that the token is unknown, expired or revoked. Get a new one."
                              .formatted(issuer.name())));
      lastFailure.set("");
    } catch (SetupException e) {
      String reason = String.valueOf(e.getMessage());
      if (!reason.equals(lastFailure.getAndSet(reason))) {
        LOG.warn("Cannot have tokens checked. {}", reason);
      }
      throw UNAVAILABLE.because(
          "The metastore cannot ask its identity provider about the token. Try again, and see its"
              + " log.");
    }
    if (claims.getIssuer() != null && !issuer.answersTo(claims.getIssuer())) {
      throw DENIED.because(
          "The token is from the issuer %s. Get one from %s."
              .formatted(quote(claims.getIssuer()), issuer.name()));
    }
    return claims;
  }

  /** Empty for a token that is not active. */
  private Optional<JWTClaimsSet> ask(String token) {
    URI uri = endpoint.get(ENTRY, () -> client.discover(issuer.name(), ENTRY));
    Map<String, Object> answer =
        client.send(
            uri,
            HttpRequest.newBuilder(uri)
                .header("Authorization", login)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("token=" + encode(token))));
    if (!Boolean.TRUE.equals(answer.get("active"))) {
      return Optional.empty();
    }
    if (!isAccessToken(answer)) {
      throw DENIED.because("It is a refresh or ID token. Send an access token.");
    }
    try {
      return Optional.of(JWTClaimsSet.parse(answer));
    } catch (ParseException e) {
      throw new SetupException(
          "%s answers with malformed claims: %s. Correct the provider."
              .formatted(ProviderClient.show(uri), SetupException.reason(e)),
          e);
    }
  }

  /** Providers also report refresh and ID tokens as active. */
  private static boolean isAccessToken(Map<String, Object> answer) {
    return Stream.of("token_type", "token_use", "typ")
        .noneMatch(
            key -> String.valueOf(answer.get(key)).matches("(?i)(refresh|offline|id)(_?token)?"));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  String describe() {
    return issuer.describe() + " by introspection";
  }

  /** Tries the server's own login at the provider, or throws a {@link SetupException}. */
  String probe() {
    if (ask("no-such-token").isPresent()) {
      throw new SetupException(
          issuer.name() + " takes any text for a token. Correct the provider.");
    }
    return issuer.name() + " answers the metastore's questions about tokens";
  }
}
