package dev.skep.tests;

import static dev.skep.tests.rig.Oidc.KEY;
import static dev.skep.tests.rig.Provider.in;
import static dev.skep.tests.rig.Provider.page;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.util.JSONObjectUtils;
import dev.skep.tests.rig.Ldap;
import dev.skep.tests.rig.Log;
import dev.skep.tests.rig.Provider;
import dev.skep.tests.rig.WebLoginsTest;
import dev.skep.thrift.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tokens that only their provider can read. */
@Tag("derby")
class IntrospectionIT extends WebLoginsTest {
  private static final String ASK = "/ask";
  private static final String TOKEN = "Bearer an+opaque/example=token";

  /** By the body of the question. */
  private final Map<String, String> answers = new ConcurrentHashMap<>();

  @BeforeEach
  void answerQuestions() {
    provider.pages.put(
        ASK,
        exchange -> {
          String login = exchange.getRequestHeaders().getFirst("Authorization");
          String question = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          page(
                  login.equals(Ldap.basic("skep", "example%3Asecret")) ? 200 : 401,
                  answers.getOrDefault(question, "{\"active\": false}"))
              .handle(exchange);
        });
    configure(
        KEY + "validation.method", "Introspection",
        KEY + "client.id", "skep",
        KEY + "client.secret", "example:secret");
  }

  private void issue(Object... changes) {
    Map<String, Object> claims = provider.claims(changes);
    claims.put("active", true);
    answers.put("token=an%2Bopaque%2Fexample%3Dtoken", JSONObjectUtils.toJSONString(claims));
  }

  @Test
  void anAnswerIsKeptForAMinute() {
    assertThat(denial(TOKEN)).contains("unknown, expired or revoked");
    issue("groups", List.of("analysts"), "iss", null, "exp", null);
    assertThat(identify(TOKEN).groups()).containsExactly("analysts");

    answers.clear();
    assertThat(user(TOKEN)).isEqualTo("alice");
    assertThat(provider.requestsFor(ASK)).isEqualTo(2);
    pass(Duration.ofSeconds(61));
    assertThat(denial(TOKEN)).contains("revoked");
  }

  @Test
  void aKeptAnswerDoesNotOutlastItsToken() {
    configure(KEY + "introspection.cache.expiry", "1h");
    issue("exp", in(60));
    assertThat(user(TOKEN)).isEqualTo("alice");

    pass(Duration.ofMinutes(5));
    assertThat(denial(TOKEN)).contains("expired at");
  }

  @Test
  void theAnswerMustNameTheAudienceAndNoOtherIssuer() {
    configure(KEY + "introspection.cache.expiry", "0");

    issue("aud", "mail");
    assertThat(denial(TOKEN)).contains("'mail'");
    issue("iss", "other");
    assertThat(denial(TOKEN)).contains("'other'");
    assertThat(denial(provider.bearer())).contains("revoked");
  }

  @Test
  void anActiveRefreshTokenIsRefusedAsSuch() {
    issue("typ", "Refresh");

    assertThat(denial(TOKEN)).contains("refresh or ID token");
  }

  @Test
  void theProvidersReasonIsLoggedAndNothingElseOfItsAnswer() {
    provider.pages.put(
        ASK,
        page(400, "{\"error\": \"unauthorized_client\", \"error_description\": \"example-pw\"}"));

    outage(TOKEN);

    assertThat(Log.lines())
        .singleElement()
        .asString()
        .contains("400, unauthorized_client")
        .doesNotContain("example-pw");
  }

  @Test
  void aWrongSecretIsTheServersFaultAndCheckFindsIt() {
    assertThat(logins.probes().get(0).get()).contains("answers");
    issue();
    configure(KEY + "client.secret", "example-wrong");

    assertThat(outage(TOKEN)).isEqualTo(outage(TOKEN));
    assertThat(Log.lines()).singleElement().asString().contains("401").doesNotContain("wrong");
    assertThatThrownBy(logins.probes().get(0)::get).isInstanceOf(SetupException.class);
    assertThatThrownBy(() -> configure(KEY + "client.secret", ""))
        .hasMessageContaining(KEY + "client.secret");
  }

  @Test
  void theProviderIsNotShownKubernetesTokens() throws Exception {
    try (Provider cluster = new Provider()) {
      configure("skep.kubernetes.issuer", cluster.issuer, "skep.kubernetes.audience", "skep");

      assertThat(user(cluster.bearer("sub", "system:serviceaccount:a:b"))).endsWith(":a:b");
      assertThat(provider.requestsFor(ASK)).isZero();
    }
  }
}
