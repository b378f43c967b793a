"""Splits a turn into clauses, and works out what each owes to those around it."""

from teamlore.durable import grammar, prose, syntax, topics, verbs
from teamlore.durable.clause import (
    GUESS,
    PURPOSE,
    QUESTION,
    REQUEST,
    STATEMENT,
    Clause,
    terms_of,
)
from teamlore.durable.grammar import words

# The words of a clause, and the mark that ends it, if any.
Part = tuple[list[str], str]

_SEPARATORS = (prose.PAUSE, ":", "?")
# After such a word, a colon brings in somebody else's text.
_HANDING_OVER = words("""
    this these following below here says said wrote reads paste pasted translate summarize summarise
    proofread rephrase reword rewrite draft issue ticket log output email message readme comment
    steps bug user_agent
""")
_OWN_NOTICES = grammar.SIGNPOSTS | grammar.REQUESTS_TO_KEEP | grammar.FROM_NOW_ON | grammar.HOME
_OWN_NOTICES |= topics.NORMS | topics.VERDICTS | topics.STUDIES | words("note we")
_CLAIMING = words("because since btw fyi given")
_REPORTING = words("think guess thought maybe wish hope and suppose assume say imagine pretend")
_BEFORE_A_VERB = grammar.SUBJECT_PRONOUNS | grammar.ADVERBS | words("to and or please us me it")
# A turn with this many different words for faults is a bug report throughout.
_FAULTS_IN_A_REPORT = 3
# So is one with more words than this, most likely, and it has more chances to mislead.
_LONGEST_REMARK = 90
# A statement needs this many words before a command can run on from it.
_SHORTEST_STATEMENT = 3
# Looking no further than this keeps the time linear.
_MOST_OPENERS = 8


def read(text: str) -> list[Clause]:
    """Return the clauses of a text, up to where it hands over to pasted text."""
    found: list[Clause] = []
    for sentence in prose.sentences(text):
        for clause in _clauses_of(sentence):
            found.append(clause)
            if hands_over(clause):
                return _with_trouble_marked(found)
    return _with_trouble_marked(found)


def hands_over(clause: Clause) -> bool:
    """Say whether what follows the clause is somebody else's text."""
    return clause.is_label and clause.has(_HANDING_OVER) and not clause.has(_OWN_NOTICES)


def _with_trouble_marked(found: list[Clause]) -> list[Clause]:
    faults: set[str] = set()
    for clause in found:
        faults |= clause.terms & topics.FAULTS
    length = sum(len(clause.words) for clause in found)
    is_a_report = len(faults) >= _FAULTS_IN_A_REPORT or length > _LONGEST_REMARK
    for clause in found:
        clause.is_amid_trouble = is_a_report or clause.is_near(topics.FAULTS)
    return found


def _clauses_of(sentence: list[str]) -> list[Clause]:
    terms = terms_of(sentence)
    found: list[Clause] = []
    for spoken, separator in _with_asides_closed(_split(sentence)):
        clause = Clause(spoken, terms, is_label=separator == ":")
        clause.is_flagged = clause.is_near(grammar.SIGNPOSTS)
        if clause.has(grammar.GUESSES) or clause.is_near(grammar.SECOND_THOUGHTS):
            clause.mood = GUESS
        elif clause.mood == STATEMENT:
            if separator == "?" or sentence[-2:] == ["right", "?"]:
                clause.mood = QUESTION
            elif found and _runs_on(found[-1], clause):
                clause.mood = found[-1].mood
            elif found and found[-1].mood == REQUEST and spoken[0] == "so":
                clause.mood = PURPOSE
        found.append(clause)
    return found


def _runs_on(earlier: Clause, clause: Clause) -> bool:
    """Say whether a clause belongs to the guess or the question before it."""
    if earlier.mood not in (GUESS, QUESTION) or earlier.words[:1] in (["who"], ["which"]):
        return False
    return not clause.has(_CLAIMING) and clause.subject not in (["he"], ["she"])


def _split(sentence: list[str]) -> list[Part]:
    parts = []
    spoken: list[str] = []
    for at, word in enumerate(sentence):
        if word in _SEPARATORS:
            parts.append((spoken, word))
            spoken = []
            continue
        if spoken and _starts_a_clause(spoken, [*sentence[at : at + 3], "", ""]):
            # Openers stay with the clause that they open.
            if len(spoken) > _MOST_OPENERS or syntax.without_openers(spoken):
                parts.append((spoken, ""))
                spoken = []
        spoken.append(word)
    parts.append((spoken, ""))
    return [(spoken, mark) for spoken, mark in parts if spoken]


def _with_asides_closed(parts: list[Part]) -> list[Part]:
    """Give the verb of `our DBA, Ruth, has retired` each of its two subjects."""
    closed = []
    for at, (spoken, mark) in enumerate(parts):
        if at >= 2 and mark != "?" and _is_cut_off(parts[at - 2][0], spoken):
            closed.append((parts[at - 2][0] + spoken, mark))
            closed.append((parts[at - 1][0] + spoken, mark))
        else:
            closed.append((spoken, mark))
    return closed


def _is_cut_off(subject: list[str], predicate: list[str]) -> bool:
    noun_phrase = syntax.without_openers(subject)
    if not noun_phrase or syntax.start_of_the_verb(noun_phrase) < len(noun_phrase):
        return False
    if syntax.starts_with_a_command(noun_phrase) or grammar.SUBJECT_PRONOUNS & set(predicate[1:2]):
        return False
    return predicate[0] in grammar.AUXILIARIES or syntax.as_a_verb(predicate[0])[1] in ("s", "ed")


def _starts_a_clause(spoken: list[str], ahead: list[str]) -> bool:
    """Say whether a new clause starts here, though no mark says so."""
    before = spoken[-1]
    word, second, third = ahead[:3]
    if word == "so" and second in ("that", "far", "it", "we", "they"):
        return second == "we" and third in ("are", "have", "decided", "went")
    if word in grammar.CONJUNCTIONS or word == "please":
        return before not in ("you", "just", "be", "being", "is")
    if before in ("is", "was") and word == "we":
        return True
    if before in grammar.SUBORDINATORS or before in grammar.AUXILIARIES:
        return False
    if word in grammar.AUXILIARIES:
        return second in ("you", "we", "i") and word not in ("is", "was")
    if word in grammar.QUESTION_WORDS:
        return second in grammar.AUXILIARIES and word not in ("which", "who")
    if word == "i" and second == "am":
        return before not in _REPORTING
    if word == "and":
        return second in grammar.SUBJECT_PRONOUNS or second in ("never", "always")
    if word in ("we", "he", "she", "they"):
        # In `the options we dropped`, it only says which options.
        if word == "we" and spoken[-2:-1] == ["the"] and spoken[0] not in grammar.PREPOSITIONS:
            return third in syntax.STARTS_OF_OBJECTS
        return before not in _REPORTING
    if word in verbs.COMMANDS and second in syntax.STARTS_OF_OBJECTS:
        continues_the_clause = before in _BEFORE_A_VERB and before != "now"
        return len(spoken) >= _SHORTEST_STATEMENT and not continues_the_clause
    return False
