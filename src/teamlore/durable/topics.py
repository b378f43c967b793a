"""Classes of nouns and adjectives, which tell what a clause is about. A plural counts too."""

from teamlore.durable.grammar import words

# People

GROUPS = words("""
    team squad department org group guild leadership management board exec committee council legal
    finance compliance marketing sales company everyone stakeholder trustee founder studio firm
    division ops
""")
ROLES = words("""
    lead owner manager maintainer engineer developer dev designer architect director head vp cto ceo
    cfo ciso cpo coo pm em tl po tpm dri sre dba qa intern contractor analyst scientist reviewer
    approver hire joiner boss founder principal staff captain champion liaison recruiter teammate
    colleague person guy contact scrum_master officer rep codeowner oncall on-call on_call
    programmer producer admin researcher writer editor counsel sponsor coordinator specialist
    consultant chair president tester accountant assistant interim
""")
IN_A_ROLE = words("""
    in_charge responsible_for point_of_contact go-to last_day first_day parental_leave maternity
    paternity sabbatical on_leave longer_with longer_on longer_work longer_here the_company laid_off
    let_go reports_to their_notice his_notice her_notice gave_notice ownership mat_leave pat_leave
    his_area her_area their_area is_covering to_full_time full-time part-time assumed_responsibility
""")

# The world outside

OUTSIDERS = words("""
    competitor rival competition vendor supplier provider partner reseller regulator auditor bank
    processor carrier government market industry acquirer distributor law regulation legislation
    directive manufacturer aggregator insurer agency upstream biggest_customer largest_customer
    biggest_client largest_client app_store play_store eu gdpr hipaa pci aws amazon google gcp apple
    microsoft azure meta oracle ibm salesforce github gitlab atlassian stripe paypal adyen visa
    mastercard shopify twilio sendgrid slack zoom cloudflare heroku vercel netlify datadog sentry
    okta auth0 openai anthropic snowflake hubspot zendesk irs fda ftc
""")
COMMERCE = words("""
    price pricing fee tier contract license licence licensing subscription seat discount funding
    series_a series_b series_c series_d ipo acquisition sla rate_limit quota terms free_plan
    enterprise market_share renewal per_month per_user commission deal partnership certification
    exclusive royalty surcharge account_rep valuation layoffs
""")
END_OF_LIFE = words("eol end_of_life end-of-life end_of_support deprecated into_force into_effect")
OUTAGES = words("is_down are_down went_down outage loading hiccup acting_up having")

# Decisions and rules

VERDICTS = words("decision verdict final_call consensus final_decision adr the_vote")
CLOSINGS = words("made_the_call made_a_decision made_the_decision green_light locking_this_in")
SETTLED = words("decided settled agreed final official locked")
WINNERS = words("the_pick our_pick the_choice our_choice the_winner the_decision")
GIVEN_UP = words("""
    off_the_table off_the_roadmap out_of_scope no-go no_go on_ice on_hold not_happening a_go firm_no
    hard_no a_no_from
""")
UNDERTAKINGS = words("""
    project plan idea initiative product feature rewrite redesign migration proposal rfc effort
    roadmap launch pilot experiment program programme integration app rollout deal partnership
    support tier approach strategy prototype revamp port v2 v3 beta offering expansion debate api
    system
""")
NORMS = words("""
    rule policy convention guideline preference our_process the_process new_process sop
    rule_of_thumb our_standard our_practice standard_practice
""")
FIXED = words("""
    source_of_truth off_limits mandatory forbidden banned prohibited frozen freeze read-only
    append-only immutable by_design on_purpose by_hand canonical obligatory compulsory
""")
APPROVALS = words("approval signoff sign-off sign_off legal_review security_review reviewers")
PROCESS = words("""
    pr mr pull_request deploy deployment release merge commit branch migration review approval
    signoff sign-off sign_off hotfix ticket changelog prod production staging main master secret
    credential incident postmortem oncall on-call standup retro sprint dependency vpn refund invoice
    expense access flag rfc adr change contract pii customer_data rollback
""")
# What an agent says and writes, and so can be asked to do otherwise.
MANNERS = words("""
    answers replies responses summaries explanations commit_messages emoji emojis preamble apologies
    jargon bullet_points bullets em_dashes pleasantries fluff filler recaps british_spelling
    british_english american_spelling plain_english disclaimers concise terse verbose tone
""")
OCCASIONS = words("""
    time session task pr commit change reply answer response message edit turn diff refactor push
    file branch
""")
CONSULTING = words(
    "ask_me check_in tell_me check_with run_it_by asking ask_before ask_first confirm_with my_ok"
)

# Findings

STUDIES = words("""
    experiment pilot survey study interview research benchmark analysis analytics audit trial poll
    a/b ab_test split_test load_test stress_test user_test usability user_testing load_testing
    cohort postmortem post-mortem spike profiling telemetry measurement bakeoff eval evaluation
    canary holdout poc finding the_data numbers_are results_are funnel variant pentest backtest
    dry_run controlled_test field_test playtest teardown simulation
""")
METRICS = words("""
    conversion convert churn retention activation adoption revenue arr mrr nps csat dau mau wau cac
    ltv ctr p50 p90 p95 p99 latency throughput uptime accuracy precision recall signup sign-up
    engagement traffic margin baseline median average rate spend bill cost savings lift uplift
    drop-off dropoff budget deadline quota target sla slo launch_date volume runway rps qps
""")
POPULATIONS = words("""
    user customer people visitor respondent participant account client merchant subscriber tester
    buyer shopper ticket order session traffic signup revenue tenant trial install admin deal search
""")
SHARES = words("most half a_third thirds a_quarter majority percent doubled tripled halved")
NUMBERS = words("""
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
    thousand million
""")
CAUSES = words("root_cause bottleneck")

# The work in hand

MEETINGS = words("""
    meeting 1:1 demo huddle coffee lunch dentist the_thread the_channel joined_the_call on_a_call
""")
FAULTS = words("""
    fail failing failure crash error exception bug broken break throw hang stuck wrong weird flaky
    undefined null nan timeout timing_out time_out blank missing traceback segfault 404 500 502 503
    is_down are_down went_down not_work not_load red slow incorrect glitch regression leak warning
    duplicate for_some_reason unable not_open longer_work died freezes flicker disconnect
    incorrectly
""")
SCREEN = words("""
    button header page modal form field link icon menu sidebar dropdown spinner text input dialog
    window tab cursor image row card font tooltip chart footer checkbox label item entry
""")
CODE = SCREEN | words("""
    function method class variable file line loop test column table query script process server
    container job pod thread connection request response packet build pipeline cache queue worker
    handler component endpoint parser output log value string array list object import commit branch
    pr diff patch fix event message task session token lock index module code config comment port ci
    linter compiler app db database callback hook regex type typo laptop terminal option version
    approach suggestion user something sdk plugin git
""")
