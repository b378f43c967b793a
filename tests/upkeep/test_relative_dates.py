NO_DATES = [
    "Type /tomorrow to plan a day.",
    "It writes plans/tomorrow and yesterday.md, and serves tomorrow/index.",
    "The forecast is from tomorrow.io.",
    "The list shows \"Due tomorrow\", “Edited 3 days ago” or 'Snooze until next week'.",
    "Click **Next week**, and then open the yesterday tab.",
    "Our terminals use Tomorrow Night.",
    "Call tomorrow() or pass --due=tomorrow, and tag it #tomorrow.",
    "See [the plan](https://host.invalid/?q=a+tomorrow).",
]
DATES = [
    "Tomorrow we switch over.",
    "It broke. Yesterday Ana fixed it.",
    "It's due tomorrow, and that's firm.",
    "Type /tomorrow. We added that last week.",
    "- **Deadline**: Next Friday",
    "It ships **tomorrow**.",
    "In İzmir it failed two days ago.",
    "It must go out TOMORROW.",
]


def test_only_the_records_own_dates_count(repo, flagged):
    for number, text in enumerate(NO_DATES):
        repo.record(f"name-{number}", "Planner", text)
    for number, text in enumerate(DATES):
        repo.record(f"date-{number}", "Planner", text)
    assert flagged("relative-date") == [f"date-{number}" for number in range(len(DATES))]
