"""The small words that give a clause its shape, its mood and its reach in time."""


def words(text: str) -> frozenset[str]:
    """Return a class of words. `_` joins the words of an expression, which has at most three."""
    return frozenset(text.split())


def pairs(firsts: frozenset[str], seconds: frozenset[str]) -> frozenset[str]:
    """Return the expressions of a word from each class, such as `every_week`."""
    return frozenset(f"{first}_{second}" for first in firsts for second in seconds)


# Shape

DETERMINERS = words("the a an this that these those my our your his her their its some another")
QUANTIFIERS = words("all every any each only no anything everything anyone everyone nobody nothing")
SUBJECT_PRONOUNS = words("i we you he she they")
OBJECT_PRONOUNS = words("it me us them him")
PREPOSITIONS = words("""
    to of in on at for from with by about into over under off out up through via without before
    after until per as than like across between against behind within above below
""")
BE = words("is are am was were be been being")
HAVE = words("has have had")
DO = words("do does did")
MODALS = words("will would can could should must shall may might")
AUXILIARIES = BE | HAVE | DO | MODALS
ADVERBS = words("""
    not never always only just now also still already officially finally actually really ever
    usually generally normally definitely recently all both no longer basically currently formally
    apparently strictly automatically typically much completely permanently even
""")
# These come before a clause and are no part of it.
OPENERS = words("""
    ok okay so and but also oh hey hi yes yeah yep nope nah well actually anyway right alright
    then just please btw fyi ps hmm um ugh sorry thanks cool great again plus now lol wait
    apparently honestly seriously note reminder remember psa
""")
# These start a clause that stands by itself, even in the middle of a request.
CONJUNCTIONS = words("because but since so btw fyi though although given")
# What follows one of these is mentioned, and not stated.
SUBORDINATORS = words("""
    that if when whenever where what why how which who whether unless until before after once while
    like time sure says saying say case way thing things everything anything one ones
""")
QUESTION_WORDS = words("what why how who where which whether wdyt")
CONDITIONS = words("if when whenever unless once before after while until")
SMALL_WORDS = (
    DETERMINERS | QUANTIFIERS | SUBJECT_PRONOUNS | OBJECT_PRONOUNS | PREPOSITIONS | AUXILIARIES
    | ADVERBS | SUBORDINATORS
)  # fmt: skip

# Mood

GUESSES = words("""
    maybe might perhaps probably possibly wonder wondering thinking considering debating leaning
    tempted toying torn supposing imagine hypothetically pretend assuming idk dunno not_sure i_think
    i_feel feels_like i_wish i_bet i_suspect i_doubt i_hope hopefully what_if we_could we_should
    would_be could_be may_be rumor rumour someday ideally imo seems whether no_idea not_remember
    not_know i_thought i_guess my_guess let_us_say
""")
# These take back all that their sentence says.
SECOND_THOUGHTS = words("""
    not_decided nothing_decided undecided not_final not_confirmed unconfirmed no_decision tbd
    out_loud brainstorming spitballing just_a_thought just_an_idea not_sure idk not_yet kidding jk
    nothing_is_decided
""")
OBLIGATIONS = words("""
    must need require have_to has_to mandatory allowed forbidden banned prohibited off_limits
    go_through go_via supposed_to can_not may_not can_only
""")
# A speaker flags what follows as something to know.
SIGNPOSTS = words("""
    fyi btw heads_up psa reminder remember note_that for_context for_reference so_you_know in_mind
    be_aware be_advised correction be_informed
""")
REQUESTS_TO_KEEP = words("""
    remember_this remember_that capture_that capture_this future_reference for_the_record
    this_decision that_decision worth_remembering worth_capturing make_a_note note_for_later
    note_that_down note_this_down write_that_down write_this_down
""")
POINTERS = words("this these those that it here there above below following attached")
# These tie a remark to the writer's own screen, or to a trouble that goes on.
PARTICULARS = words("this these my <quoted> still again keeps suddenly sometimes somehow")

# Time

FROM_NOW_ON = words("""
    from_now going_forward moving_forward go_forward in_future in_the_future henceforth from_here_on
    from_today starting_today from_this_point next_time as_a_rule ever_again for_good
    future_sessions every_session our_sessions all_sessions
""")
HABITS = words("""
    always never ever whenever every_time each_time any_time anytime in_general generally
    no_exceptions
""")
CUSTOMS = words("""
    how_we_do how_we_work works_here how_i_want how_i_like a_habit standing_rule ground_rule
    house_rule standing_instruction no_exceptions general_rule goes_for_everything goes_for_all
    goes_for_every way_it_works way_we_work the_norm general_thing
""")
CHANGES = words("""
    now new anymore no_longer as_of effective starting officially instead nowadays these_days
    going_forward from_now
""")
HOME = words("""
    this_repo this_project this_codebase this_team around_here our_repo our_codebase our_team
    this_company this_org this_monorepo our_board everywhere across_the_board
""")
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
DATES = words("""
    january february march april june july august september october november december jan feb apr
    jun jul aug sep sept oct nov dec q1 q2 q3 q4 in_may of_may
    next_year next_quarter next_month last_month last_quarter last_year this_year this_quarter
""")
PERIODS = WEEKDAYS | words("day night morning week weekend month quarter year sprint release other")
RECURRENCES = words("""
    daily nightly weekly biweekly fortnightly monthly quarterly annually yearly mondays tuesdays
    wednesdays thursdays fridays saturdays sundays weekends weekdays once_a twice_a
""")
PASSING = words("""
    for_now right_now this_time this_once this_one today tonight temporarily at_the_moment atm
    this_morning this_afternoon lunch brb afk meanwhile this_pr this_task this_change this_branch
    this_file this_function this_test this_ticket this_commit this_session just_now a_sec a_bit
    this_snippet a_minute the_day yet locally my_machine my_laptop my_branch so_far later in_here
    this_form this_page this_case
""")
