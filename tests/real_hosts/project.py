"""The small project in which every host has its conversation, and the texts to look for."""

PAYROLL_TITLE = "Payroll totals are rounded half to even"
FIXTURE_ERROR = "fixture database is not generated"
MIGRATION_ERROR = "relation accounts is locked by another migration"
CERTIFICATE_ERROR = "certificate of the staging gateway has expired"

# The person says these.
QUESTION = "Why do the invoice exports time out behind the proxy?"
DECISION = "We decided to ship on Tuesdays from now on."
# A sub-agent gets this task. From a person, its report would bring a record and be heard as a fact.
TASK = f"Find the cause of this error: {CERTIFICATE_ERROR}"
REPORT = f"{PAYROLL_TITLE}. We decided to keep it so from now on."

# Each of these is in one record and nowhere else, so only teamlore can bring it to the model.
CONVENTION = "Branches are named after tickets"
CRITICAL_TITLE = "Never log card numbers"
PASSAGE = "send a heartbeat every twenty seconds"
REPORT_NOTE = "Reports are cached for an hour"
VAULT_REMEDY = "Keep the old key for one more day"
LEDGER_REMEDY = "Begin with an immediate transaction"
FIXTURE_REMEDY = "Run make fixtures once after cloning"
MIGRATION_REMEDY = "Stop the seeding job and start again"
CERTIFICATE_REMEDY = "Ask the platform team for a renewal"
PAYROLL_NOTE = "The auditors compare them to the cent"
QUEUE_REMEDY = "Give each job a key of its own"
# These are teamlore's own words.
REFUSAL = "held this edit back"
STOP_REQUEST = "This turn seems to hold a durable fact"

WATCHED_TEXTS = (
    CONVENTION,
    CRITICAL_TITLE,
    PASSAGE,
    REPORT_NOTE,
    VAULT_REMEDY,
    LEDGER_REMEDY,
    FIXTURE_REMEDY,
    MIGRATION_REMEDY,
    CERTIFICATE_REMEDY,
    PAYROLL_NOTE,
    QUEUE_REMEDY,
    REFUSAL,
    STOP_REQUEST,
)

# All records about this folder are critical, so a start there brings the root's brief.
SUB_FOLDER = "src"
FILES = {
    "reports/monthly.py": "rows = 1\n",
    "src/vault.py": "def rotate():\n    return 'weekly'\n",
    "src/ledger.py": "def post():\n    return 'deferred'\n",
    "src/queue.py": "def push():\n    return 'once'\n\n\ndef size():\n    return 'unknown'\n",
    "check.sh": f"echo 'error: {FIXTURE_ERROR}' >&2; exit 1\n",
    "migrate.sh": f"echo 'error: {MIGRATION_ERROR}' >&2; exit 1\n",
    "deploy.sh": f"echo 'error: {CERTIFICATE_ERROR}' >&2; exit 1\n",
}


def create(repo):
    """Write the code and the approved records."""
    for path, text in FILES.items():
        repo.write(path, text)
    repo.add(CONVENTION, "--type", "convention")
    repo.add(CRITICAL_TITLE, "--severity", "critical")
    repo.add("Invoice exports time out behind the proxy", "--body", long_body())
    repo.add(REPORT_NOTE, "--cite", "reports/monthly.py")
    repo.add(PAYROLL_TITLE, "--body", PAYROLL_NOTE)
    add_critical(repo, "Keys overlap", VAULT_REMEDY, "--cite", "src/vault.py#rotate")
    add_critical(repo, "Take the lock first", LEDGER_REMEDY, "--cite", "src/ledger.py#post")
    add_critical(repo, "Jobs may repeat", QUEUE_REMEDY, "--cite", "src/queue.py#push")
    add_critical(repo, "Checks need fixtures", FIXTURE_REMEDY, "--error", FIXTURE_ERROR)
    repo.add("Seeding blocks upgrades", "--error", MIGRATION_ERROR, "--body", MIGRATION_REMEDY)
    repo.add("Renewals are manual", "--error", CERTIFICATE_ERROR, "--body", CERTIFICATE_REMEDY)


def add_critical(repo, title, remedy, *flags):
    """Add a record whose line is in the start brief. Its remedy is in its second paragraph."""
    body = f"This has cost us a weekend.\n\n{remedy}."
    repo.add(title, "--severity", "critical", "--body", body, *flags)


def long_body():
    """Return a body that is too long to send whole. Only its end answers the question."""
    history = [
        f"In week {week} finance went through the column layout again, and kept it as it was."
        " The header row, the order of the totals and the date format were all left alone."
        for week in range(1, 31)
    ]
    answer = f"Invoice exports time out because the proxy drops idle connections, so {PASSAGE}."
    return "\n\n".join([*history, answer])
