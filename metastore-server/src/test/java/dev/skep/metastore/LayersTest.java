package dev.skep.metastore;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.skep.metastore.catalog.access.Authorization;
import dev.skep.metastore.catalog.access.RequestContext;
import dev.skep.metastore.catalog.write.Change;
import dev.skep.metastore.catalog.write.Changes;
import dev.skep.metastore.catalog.write.TableWriter;
import dev.skep.metastore.store.Store;
import dev.skep.metastore.store.rows.TableRows;
import dev.skep.metastore.store.rows.Transaction;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layers of docs/architecture.md. */
class LayersTest {
  private static final String ROOT = "dev.skep.metastore.";
  private static final JavaClasses SERVER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/console/templates/"))
          .importPackages("dev.skep.metastore");

  /** Every package, and the others that it may use. A star stands for a package and its rooms. */
  private static final String ALLOWED =
      """
      model:
      memory:
      counters:
      config: model
      messages: model
      rights: model messages
      wording: config model messages rights
      background: model memory
      rpc: memory counters
      warehouse: SHARED
      store.cache: SHARED
      store.jdbc: SHARED
      store.format: SHARED store.cache
      store.schema: SHARED store.jdbc
      store.rows: SHARED store.cache store.format store.jdbc
      store.readers: SHARED store.cache store.format store.jdbc store.rows
      store: SHARED store*
      catalog.filter: SHARED store.rows
      catalog.events: SHARED ROWS
      catalog.rules: SHARED store.format store.readers store.rows warehouse catalog.filter
      catalog.files: SHARED ROWS warehouse catalog.rules
      catalog.access: SHARED ROWS warehouse catalog.files catalog.rules
      catalog.avro: SHARED ROWS warehouse catalog.access
      catalog.locks: SHARED ROWS catalog.access
      catalog.tokens: SHARED ROWS catalog.access
      catalog.history: SHARED ROWS messages catalog.access catalog.rules
      catalog.write: SHARED ROWS warehouse catalog.access catalog.events catalog.files \
      catalog.history catalog.rules
      catalog.statistics: SHARED ROWS warehouse catalog.avro catalog.history catalog.rules catalog.write
      catalog.search: SHARED ROWS catalog.access catalog.describe catalog.history catalog.rules
      catalog.overview: SHARED ROWS catalog.access catalog.browse catalog.history catalog.search \
      catalog.undrop
      catalog.doctor: SHARED ROWS warehouse catalog.access catalog.files catalog.rules \
      catalog.undrop
      catalog.discovery: SHARED ROWS warehouse catalog.access catalog.doctor catalog.filter \
      catalog.operations catalog.rules catalog.write
      catalog.operations: SHARED ROWS rights catalog*
      catalog.undrop: SHARED ROWS warehouse catalog.access catalog.events catalog.files \
      catalog.rules catalog.statistics catalog.write
      catalog.iceberg: SHARED ROWS warehouse catalog.access catalog.files catalog.operations \
      catalog.rules catalog.write
      catalog.describe: SHARED store.format catalog.access catalog.history catalog.iceberg \
      catalog.rules
      catalog.browse: SHARED ROWS catalog.access catalog.describe catalog.rules catalog.search
      catalog.storage: SHARED ROWS warehouse catalog.access catalog.iceberg catalog.rules
      catalog.comments: SHARED ROWS rights catalog.access catalog.history catalog.iceberg \
      catalog.operations catalog.rules catalog.write
      catalog.sessions: SHARED ROWS
      catalog: SHARED ROWS warehouse catalog*
      request: SHARED catalog.access
      api: SHARED catalog.discovery catalog.doctor catalog.search \
      rpc request store.format store.readers catalog catalog.access catalog.filter \
      catalog.operations catalog.rules catalog.tokens catalog.undrop
      web: SHARED rpc catalog.access
      rest: SHARED web request store.format catalog catalog.access catalog.iceberg \
      catalog.operations catalog.storage warehouse
      console: SHARED monitor auth wording web request rights store.format store.readers catalog*
      auth: SHARED rpc catalog.access catalog.tokens
      monitor: SHARED catalog.discovery rpc catalog store
      zookeeper: SHARED
      tools: SHARED
      tools.output: SHARED
      tools.demo: SHARED
      tools.install: SHARED
      tools.remote: SHARED
      tools.source: SHARED tools.output tools.remote
      tools.backup: SHARED tools.remote tools.source
      tools.access: SHARED rights wording tools.remote
      tools.browse: SHARED rights tools.access tools.output tools.remote tools.source
      tools.relocate: SHARED tools.output tools.remote
      tools.catchup: SHARED tools.output tools.remote tools.source
      tools.copy: SHARED tools.backup tools.catchup tools.output tools.remote tools.source
      cli: SHARED zookeeper catalog.discovery request wording rights catalog.search catalog.sessions catalog.storage console rest api auth catalog catalog.tokens monitor rpc store store.schema warehouse web tools*
      """
          .replace("SHARED", "model memory counters config background messages")
          .replace("ROWS", "store store.format store.readers store.rows");

  private static String room(JavaClass type) {
    return type.getBaseComponentType().getPackageName().replace(ROOT, "");
  }

  @Test
  void everyPackageIsKnownAndUsesOnlyWhatItMay() {
    Map<String, List<String>> allowed =
        ALLOWED
            .lines()
            .map(line -> line.split(":", -1))
            .collect(toMap(line -> line[0], line -> List.of(line[1].strip().split(" ", -1))));
    assertThat(SERVER).extracting(LayersTest::room).isSubsetOf(allowed.keySet());

    List<String> forbidden = new ArrayList<>();
    for (JavaClass user : SERVER) {
      for (Dependency use : user.getDirectDependenciesFromSelf()) {
        String used = room(use.getTargetClass());
        if (use.getTargetClass().getBaseComponentType().getName().startsWith(ROOT)
            && !used.equals(room(user))
            && !allowed.get(room(user)).contains(used)
            && !allowed.get(room(user)).contains(used.replaceFirst("\\..*", "") + "*")) {
          forbidden.add(use.getDescription());
        }
      }
    }
    assertThat(forbidden).isEmpty();
  }

  @Test
  void noOperationCanRunWithoutARequestContext() {
    methods()
        .that()
        .areDeclaredInClassesThat(
            resideInAPackage(ROOT + "catalog.operations")
                .and(JavaClass.Predicates.TOP_LEVEL_CLASSES)
                .and(describe("public", type -> type.getModifiers().contains(JavaModifier.PUBLIC)))
                .or(JavaClass.Predicates.equivalentTo(Changes.class)))
        .and()
        .arePublic()
        .and()
        .areNotStatic()
        .and()
        .doNotHaveName("close")
        .should()
        .haveRawParameterTypes(
            describe(
                "a request context first, or a change, which has one",
                types ->
                    !types.isEmpty()
                        && (types.get(0).isEquivalentTo(RequestContext.class)
                            || types.get(0).isEquivalentTo(Change.class))))
        .check(SERVER);
  }

  @Test
  void aDoorGetsItsContextOnlyFromTheGate() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + "catalog..", ROOT + "request")
        .should()
        .accessTargetWhere(
            describe(
                "it makes a context",
                access ->
                    access.getTargetOwner().isEquivalentTo(Authorization.class)
                        || access.getName().matches("of(Audited)?Chore")))
        .check(SERVER);
  }

  @Test
  void onlyTheTableWriterChangesATablesRow() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "store..")
        .and()
        .doNotBelongToAnyOf(TableWriter.class)
        .should()
        .accessTargetWhere(
            describe(
                "it writes a table's row",
                access ->
                    access.getTargetOwner().isEquivalentTo(TableRows.class)
                        && access.getName().matches("insert|update|delete.*")))
        .check(SERVER);
  }

  @ParameterizedTest
  @CsvSource({
    "store, java.sql..",
    "store, com.zaxxer..",
    "warehouse, org.apache.hadoop.fs..",
    "zookeeper, org.apache.curator..",
    "zookeeper, org.apache.zookeeper.."
  })
  void oneLayerOwnsEachLibrary(String layer, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + layer + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(SERVER);
  }

  @Test
  void onlyRpcHasSocketsAndItKnowsNoTable() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "rpc")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Socket.class, ServerSocket.class)
        .check(SERVER);
    noClasses()
        .that()
        .resideInAPackage(ROOT + "rpc")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.hadoop..")
        .check(SERVER);
  }

  @Test
  void apiReachesRowsOnlyThroughTheCatalog() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "api")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Store.class, Transaction.class)
        .check(SERVER);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(SERVER);
  }
}
