"""Classes of verbs, and how to tell a verb's base from one of its forms."""

from teamlore.durable.grammar import words

# Choosing

DECIDING = words("""
    decide agree settle opt vote standardize standardise go_with land_on rule_out greenlight veto
    stick_with stick_to stay_with stay_on adopt choose commit_to consolidate go_ahead lock_in
    resolve_to finalize finalise ratify
""")
# One also approves a pull request, and picks a colour.
CHOOSING = words("pick select approve reject sign_off turn_down pass_on say_no okay")
ABANDONING = words("""
    scrap shelve abandon ditch axe nix sunset retire discontinue decommission mothball descope
    deprioritize deprioritise postpone call_off phase_out wind_down give_up pull_the_plug back_out
    defund ban walk_away throw_out
""")
# One also kills a process, and drops a table.
ENDING = words("""
    kill cancel drop cut deprecate freeze pause park shut end stop defer punt push_to push_back
    push_out
""")
SWITCHING = words("switch move migrate go replace swap keep use stay build rewrite merge")

# People

OWNING = words("own lead head oversee report_to head_up look_after")
LOOKING_AFTER = words("""
    run manage handle maintain cover drive approve review do take work_on sign_off
""")
COMING_AND_GOING = words("""
    join quit resign retire hire promote take_over step_down step_up step_back hand_over hand_off
    inherit appoint onboard lay_off rotate roll_off reorg disband come_aboard come_on_board depart
    step_in
""")
MOVING = words("""
    leave move switch transfer start go become replace come hand take make bring split serve swap
    fold merge belong pass act
""")

# How things are done

PLACING = words("""
    live belong go_in go_into go_to go_under go_on go_out come_from stay follow land_in escalate
""")
ARRANGING = words("""
    store keep name prefix generate manage own handle track cut tag deploy release review write
    version pin squash sign bill price calculate host provision rotate retain wipe reset approve
    file count purge delete archive mirror ship expire happen freeze close renew use run
""")
# With `we`, these tell of the moment and not of a practice.
EXPERIENCING = words("""
    be have get see need want think know seem hit lose miss end look like hope wonder notice expect
    understand find feel try forget mean care ought lack suggest believe
""")

# The world outside

TRADING = words("""
    announce acquire buy sunset discontinue charge partner rebrand relicense merge_with phase_out
    shut_down go_bankrupt go_out_of go_public go_under pull_out undercut sell mandate deprecate
    retire merge
""")
OFFERING = words("""
    launch ship release raise cut drop lower hike increase change end stop remove kill add introduce
    offer require cap limit allow support accept sign renew bill enforce reject ban move switch
    double expire take pay give provide guarantee lose go roll start open close throttle retry keep
    send settle hold use run want need cost come apply confirm tell say bump make prohibit forbid
""")

# Findings

FINDING = words(
    "show find confirm prove reveal say come_back come_in suggest indicate conclude win establish"
)
MEASURING = words("measure benchmark profile survey interview poll analyze analyse")

# Any other verb

# These often start a noun phrase too, as in `release branches are cut on Monday`.
ALSO_NOUNS = words("""
    test release deploy build review support load design search update import export log cache
    commit merge push pull query report benchmark survey interview price bill ship launch sign lead
    work backup audit check refund upload download access rate plan install sync change budget code
    schedule retry return rollback churn cost spend partner tag profile store file lint account head
    list document order
""")
COMMANDS = words("add fix update remove delete rename write make change draft check")
_OTHERS = words("""
    fix create rename refactor implement explain summarize summarise translate draft rephrase reword
    proofread read print list set put let ask help clean try revert undo redo continue convert
    extract wrap pass call investigate debug compare describe format rerun restart rebase disable
    enable include skip avoid prefer hate default mention touch edit modify treat assume answer
    reply respond talk speak apologize apologise leave wait ping tell remind remember capture note
    save fail crash break throw hang render display appear contain exist work turn spend account
    grow fall rise reach top beat reduce improve abandon complete prefer churn block trigger ignore
    verify ensure copy paste insert sort parse validate fetch document figure meet assign route
    contact loop finish stash forbid deliver cite attach rebuild
""")

_IRREGULAR_PAST = {
    "went": "go", "gone": "go", "chose": "choose", "chosen": "choose", "took": "take",
    "taken": "take", "left": "leave", "led": "lead", "ran": "run", "bought": "buy", "sold": "sell",
    "found": "find", "said": "say", "told": "tell", "came": "come", "became": "become",
    "won": "win", "lost": "lose", "kept": "keep", "made": "make", "gave": "give", "got": "get",
    "given": "give", "froze": "freeze", "frozen": "freeze", "wrote": "write", "written": "write",
    "built": "build", "stuck": "stick", "laid": "lay", "saw": "see", "seen": "see", "sent": "send",
    "broke": "break", "broken": "break", "fell": "fall", "rose": "rise", "grew": "grow",
    "paid": "pay", "held": "hold", "shown": "show", "greenlit": "greenlight", "brought": "bring",
    "spent": "spend", "threw": "throw", "met": "meet", "spoke": "speak", "canned": "scrap",
    "forgot": "forget", "meant": "mean", "thought": "think", "wound": "wind",
}  # fmt: skip
SAME_IN_THE_PAST = words("cut quit shut put set hit split beat cost")

_CLASSES = (
    DECIDING | CHOOSING | ABANDONING | ENDING | SWITCHING | OWNING | LOOKING_AFTER
    | COMING_AND_GOING | MOVING | PLACING | ARRANGING | EXPERIENCING | TRADING | OFFERING | FINDING
    | MEASURING | ALSO_NOUNS | COMMANDS | _OTHERS
)  # fmt: skip
KNOWN = frozenset(verb.partition("_")[0] for verb in _CLASSES)


def base_and_ending(word: str) -> tuple[str, str]:
    """Return a known verb's base and its ending: none, `s`, `ed` or `ing`.

    The base of any other word is empty.
    """
    if word in KNOWN:
        return word, ""
    if word in _IRREGULAR_PAST:
        return _IRREGULAR_PAST[word], "ed"
    for ending in ("s", "ed", "ing"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            # As in: owned, moved, dropped or pushes, copied, copies.
            for base in (stem, stem + "e", stem[:-1], stem.rstrip("ie") + "y"):
                if base in KNOWN and _is_spelt_so(base, stem):
                    return base, ending
    return "", ""


def _is_spelt_so(base: str, stem: str) -> bool:
    """Say whether the stem adds to the base no more than an `e` or a doubled letter."""
    return base != stem[:-1] or stem[-1] in ("e", base[-1])
