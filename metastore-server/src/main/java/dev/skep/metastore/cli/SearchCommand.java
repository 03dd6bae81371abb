package dev.skep.metastore.cli;

import static java.util.stream.Collectors.joining;

import dev.skep.metastore.catalog.search.Search;
import dev.skep.metastore.messages.SearchRequest;
import dev.skep.metastore.messages.SearchResult;
import dev.skep.metastore.messages.SearchResult.Match;
import dev.skep.metastore.model.Constants;
import dev.skep.metastore.tools.remote.Remote;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Finds objects by a text. */
@Command(
    name = "search",
    description =
        "Finds databases, tables and columns by name, comment, owner, parameter or location, in"
            + " all catalogs unless --catalog names one.")
final class SearchCommand extends ClientCommand {
  @Parameters(paramLabel = "TEXT", description = "Taken as it is, in any letter case.")
  private String text = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Show at most so many: 100 by default.")
  private @Nullable Integer limit;

  @Override
  void checkArguments() {
    Search.check(request());
  }

  private SearchRequest request() {
    return new SearchRequest(text, catalogIfGiven(), limit);
  }

  @Override
  boolean run(Remote remote) {
    SearchResult result = remote.read("skep_search", request(), SearchResult.class);
    print(result, () -> printMatches(result.matches()));
    if (result.cut()) {
      remark(
          "There are more matches than these %s. Give a longer text, or raise --limit."
              .formatted(result.matches().size()));
    }
    return true;
  }

  private void printMatches(List<Match> matches) {
    if (matches.isEmpty()) {
      printLine("Nothing matches.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("kind", "catalog", "name", "found in", "value"));
    for (Match match : matches) {
      rows.add(
          List.of(
              Constants.words(match.kind()),
              match.catalog(),
              Stream.of(match.database(), match.table(), match.column())
                  .filter(Objects::nonNull)
                  .collect(joining(".")),
              Constants.words(match.field()),
              match.value()));
    }
    printTable(rows);
  }
}
