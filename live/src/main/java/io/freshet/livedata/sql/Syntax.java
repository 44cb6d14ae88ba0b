package io.freshet.livedata.sql;

import io.freshet.livedata.sql.Word.Kind;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * The tree of one {@code SELECT}. JSqlParser knows the quotes, keywords and clauses of a dozen
 * dialects, so it is shown only our keywords and signs, with a numbered stand-in for every name,
 * number and string. Any field name can then be used, each leaf knows its place, and a leaf that
 * the planner never takes gives away a clause that it would have ignored.
 */
final class Syntax {
  private static final Set<String> SPECIAL_FUNCTIONS =
      Set.of("CAST", "TRIM", "SUBSTRING", "POSITION");
  private static final List<String> OPENERS =
      List.of("SELECT", ",", "FROM", "JOIN", "ON", "WHERE", "BY", "HAVING", "AND", "OR", "AS");
  private static final List<String> CLOSERS =
      List.of(",", ")", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET");
  private static final Pattern STAND_IN = Pattern.compile("[0-9]+");

  /** Each word is shown this wide, so a token's column tells which it is. */
  private static final int WIDTH = 10;

  private final List<Word> words;
  private final BitSet untaken = new BitSet();
  private final PlainSelect select;

  /** The words end with the end. The parser is handed over before it starts, to be interrupted. */
  Syntax(List<Word> words, Consumer<CCJSqlParser> onParser) {
    this.words = words;
    if (first().is("(")) {
      throw first().unsupported("A query in brackets");
    } else if (first().is("SHOW")) {
      throw first()
          .fault("SHOW is not supported. For the tables, write SELECT name FROM \"$sys.tables\".");
    } else if (!first().is("SELECT")) {
      throw first().kind() == Kind.NAME
          ? first().fault(first().shown() + " is not supported. A query starts with SELECT.")
          : first().unexpected();
    }
    Unsupported.check(words);
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < words.size() - 1; i++) {
      checkFollower(words.get(i), words.get(i + 1));
      String word = standIn(i);
      shown.append(word).append(" ".repeat(WIDTH - word.length()));
    }
    CCJSqlParser parser =
        CCJSqlParserUtil.newParser(shown.toString()).withAllowComplexParsing(true);
    onParser.accept(parser);
    try {
      if (!(parser.SingleStatement() instanceof PlainSelect plain)) {
        throw first().unsupported("This form of SELECT");
      }
      if (parser.getToken(1).kind != CCJSqlParser.EOF) {
        throw wordOf(parser.getToken(1)).unexpected();
      }
      select = plain;
    } catch (ParseException e) {
      Word blamed = wordOf(e.currentToken == null ? parser.getToken(1) : e.currentToken.next);
      throw blamed.equals(first())
          ? blamed.fault("The first column after SELECT cannot be read.")
          : blamed.unexpected();
    }
  }

  /** The library looks ahead, and would blame the first of the two. */
  private static void checkFollower(Word word, Word next) {
    if (OPENERS.stream().anyMatch(word::is)
        && (next.kind() == Kind.END || CLOSERS.stream().anyMatch(next::is))) {
      throw next.unexpected();
    }
    boolean endsValue = word.kind() != Kind.KEYWORD && word.kind() != Kind.SIGN;
    if (next.kind() == Kind.STRING
        && (endsValue || word.is("AS") || word.is(")") || word.is("END"))) {
      throw next.fault(next.shown() + " cannot stand here. A name takes double quotes.");
    }
  }

  private String standIn(int index) {
    Word word = words.get(index);
    boolean called = words.get(index + 1).is("(");
    if (word.kind() == Kind.SIGN
        || (word.kind() == Kind.KEYWORD && !(called && (word.is("LEFT") || word.is("RIGHT"))))
        || (called && SPECIAL_FUNCTIONS.stream().anyMatch(word::is))
        || isKeywordHere(index)) {
      return word.value();
    }
    if (word.is("PRECISION") && words.get(index - 1).is("DOUBLE")) {
      return "/**/";
    }
    untaken.set(index);
    return switch (word.kind()) {
      case NUMBER -> Integer.toString(index);
      case STRING -> "'" + index + "'";
      case STAR -> "w" + index + ".*";
      default -> "w" + index;
    };
  }

  /** These are common names of fields, so they are keywords only after certain words. */
  private boolean isKeywordHere(int index) {
    Word word = words.get(index);
    Word before = words.get(index - 1);
    if (word.is("FIRST") || word.is("LAST") || word.is("NEXT")) {
      return before.is("NULLS") || before.is("FETCH");
    }
    if (word.is("ROW") || word.is("ROWS")) {
      return index > 1 && (words.get(index - 2).is("OFFSET") || words.get(index + 1).is("ONLY"));
    }
    return word.is("ONLY") && (before.is("ROW") || before.is("ROWS"));
  }

  private Word wordOf(Token token) {
    return words.get(token.kind == CCJSqlParser.EOF ? words.size() - 1 : token.beginColumn / WIDTH);
  }

  PlainSelect select() {
    return select;
  }

  Word first() {
    return words.get(0);
  }

  /** The word that a leaf stands for. */
  Word take(String standIn) {
    if (!standIn.matches("w?[0-9]+")) {
      throw find(standIn).unexpected();
    }
    int index = Integer.parseInt(standIn.replace("w", ""));
    untaken.clear(index);
    return words.get(index);
  }

  /** The first word that is spelt so, or else the very first. */
  Word find(String keyword) {
    return words.stream().filter(word -> word.is(keyword)).findFirst().orElse(first());
  }

  /** A word at or near the start of a part of the tree. */
  Word near(Object part) {
    Node node = part instanceof ASTNodeAccess known ? known.getASTNode() : null;
    if (node != null && node.jjtGetFirstToken() != null) {
      return wordOf(node.jjtGetFirstToken());
    }
    Matcher leaf = STAND_IN.matcher(part instanceof Expression ? part.toString() : "");
    return leaf.find() ? words.get(Integer.parseInt(leaf.group())) : first();
  }

  /** A part of the tree as it was written. */
  String written(ASTNodeAccess part) {
    Node node = part.getASTNode();
    return first()
        .source()
        .substring(wordOf(node.jjtGetFirstToken()).from(), wordOf(node.jjtGetLastToken()).to());
  }

  void checkAllTaken() {
    if (!untaken.isEmpty()) {
      Word word = words.get(untaken.nextSetBit(0));
      throw word.unsupported("The clause with " + word.shown());
    }
  }
}
