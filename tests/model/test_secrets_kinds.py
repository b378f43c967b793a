"""Each kind of secret and each kind of look-alike. No literal here has a live key's form."""

import base64
import json
import random
import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.secrets import kinds, providers, web

ALNUM = string.ascii_letters + string.digits
UPPER = string.ascii_uppercase + string.digits
LOWER = string.ascii_lowercase + string.digits
HEX = "0123456789abcdef"
URLSAFE = ALNUM + "-_"
BASE64 = ALNUM + "+/"
dice = random.Random(7)


def noise(length, alphabet=ALNUM):
    return "".join(dice.choices(alphabet, k=length))


def encoded(text):
    return base64.b64encode(text.encode()).decode()


UUID = "-".join(noise(length, HEX) for length in (8, 4, 4, 4, 12))
KEY = noise(32)
PASSWORDS = ["Tr0ub4" + "dor&3", "hunter" + "22", "Winter-Rain-2026", noise(14), noise(40, HEX)]
KEYS = [noise(24), noise(32, HEX), noise(40, HEX), noise(43, BASE64) + "=", noise(36, LOWER)]
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))

TOKENS = [
    ("Vault", "hvs.", noise(95, URLSAFE)),
    ("Vault", "hvb.", noise(140, URLSAFE)),
    ("Vault", "s.", noise(24)),
    ("SendGrid", "SG.", noise(22, URLSAFE) + "." + noise(43, URLSAFE)),
    ("DigitalOcean", "dop_v1_", noise(64, HEX)),
    ("DigitalOcean", "dor_v1_", noise(64, HEX)),
    ("1Password", "ops_", encoded('{"signInAddress":' + noise(200))),
    ("1Password", "A3-", "-".join(noise(size, UPPER) for size in (6, 11, 5, 5, 5))),
    ("age", "AGE-SECRET-" + "KEY-1", noise(58, UPPER)),
    ("Airtable", "pat", noise(14) + "." + noise(64, HEX)),
    ("Alibaba", "LTAI", noise(20)),
    ("Artifactory", "AKCp", noise(69)),
    ("Atlassian", "ATATT3", noise(186, URLSAFE)),
    ("AWS", "ASIA", noise(16, UPPER)),
    ("Azure", "abc8Q~", noise(34, URLSAFE)),
    ("Azure", "", noise(76, BASE64) + "+ASt" + noise(6) + "=="),
    ("Azure", "", noise(52) + "JQQJ99" + noise(26)),
    ("Databricks", "dapi", noise(32, HEX)),
    ("Discord", "MT", noise(24) + "." + noise(6) + "." + noise(38, URLSAFE)),
    ("Docker", "dckr_pat_", noise(27, URLSAFE)),
    ("Doppler", "dp.st.prd.", noise(43)),
    ("Dynatrace", "dt0c01.", noise(24, UPPER) + "." + noise(64, UPPER)),
    ("Fly.io", "fm2_", noise(120, BASE64)),
    ("GitLab", "glrt-", noise(20, URLSAFE)),
    ("GitLab", "glpat-", noise(27, URLSAFE) + ".01." + noise(9, LOWER)),
    ("Google", "GOCSPX-", noise(28, URLSAFE)),
    ("Google", "ya29.", noise(120, URLSAFE)),
    ("Grafana", "glsa_", noise(32) + "_" + noise(8, HEX)),
    ("HubSpot", "pat-na1-", UUID),
    ("Hugging Face", "hf_", noise(34, string.ascii_letters)),
    ("Linear", "lin_api_", noise(40)),
    ("Mailchimp", "", noise(32, HEX) + "-us12"),
    ("Mailgun", "key-", noise(32, HEX)),
    ("New Relic", "NRAK-", noise(27, UPPER)),
    ("Notion", "ntn_", noise(11, string.digits) + noise(35)),
    ("NuGet", "oy2", noise(43, LOWER)),
    ("OpenShift", "sha256~", noise(43, URLSAFE)),
    ("Postman", "PMAK-", noise(24, HEX) + "-" + noise(34, HEX)),
    ("Pulumi", "pul-", noise(40, HEX)),
    ("RubyGems", "rubygems_", noise(48, HEX)),
    ("Sentry", "sntryu_", noise(64, HEX)),
    ("Shopify", "shpat_", noise(32, HEX)),
    ("Square", "sq0atp-", noise(22, URLSAFE)),
    ("Tailscale", "tskey-auth-", noise(12) + "-" + noise(32)),
    ("Telegram", "", noise(10, string.digits) + ":AA" + noise(33, URLSAFE)),
    ("Terraform", "", noise(14) + ".atlasv1." + noise(67)),
    ("Twilio", "SK", noise(32, HEX)),
]

# In these, `§` stands for the secret.
PASSWORD_FORMS = [
    "SMTP_PASSWORD_PROD=§",
    "export DB_PASSWORD_EU_2='§'",
    "PASSWORD_BILLING=§",
    "PGPASSWORD=§ psql -h db",
    "DB_PASS: §",
    "dbPasswordStaging: §",
    "spring.datasource.password = §",
    "-Djavax.net.ssl.keyStorePassword=§",
    "DB_PASSWORD ?= §",
    'const dbPassword: string = "§";',
    "auth: { user: 'app', pass: '§' }",
    "DB_PASSWORD=${DB_PASSWORD:-§}",
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    "define('DB_PASSWORD', '§');",
    'source.setPassword("§");',
    "ENV DB_PASSWORD §",
    "<password>§</password>",
    '<add key="ClearTextPassword" value="§" />',
    "<name>db.password</name>\n<value>§</value>",
    "| DB_PASSWORD | § |",
    "The staging password is §.",
    "requirepass §",
    "| login | password=§<br>user=app |",
    "REDIS_AUTH=§",
    "Password for staging: §",
    "**Password (prod):** §",
    "password: >-\n  §\n",
    "env:\n  - name: DB_PASSWORD\n    value: §",
    'env:\r\n  - name: "DB_PASSWORD"\r\n    value: "§"\r\n',
    "env:\n  - value: §\n    name: DB_PASSWORD",
    "+  - name: DB_PASSWORD\n+    value: §",
    "> - name: DB_PASSWORD\n>   value: §",
    "- name: DB_PASSWORD value: §",
    '{"name": "DB_PASSWORD", "value": "§"}',
    '{"value": "§", "name": "DB_PASSWORD"}',
    "ParameterKey=DbPassword,ParameterValue=§",
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    "aws ssm put-parameter --name /prod/db/password --value §",
    "machine api.corp.invalid login deploy password §",
    "machine build\n  login deploy\n  password §\n",
    "default login deploy password §",
    "db.corp.invalid:5432:shop:app:§",
    "docker login -p §",
    "docker login -u deploy -p '§' registry.invalid",
    "docker login registry.invalid \\\n  -u deploy \\\n  -p §",
    "Run `podman login -u deploy --password §` first.",
    "helm registry login r.invalid -u deploy -p §",
    "az login --service-principal -u app -p § --tenant t",
    "echo '§' | docker login -u deploy --password-stdin",
    "redis-cli -a §",
    "redis-cli -h cache -p 6380 -a § ping",
    '["CMD", "redis-cli", "-a", "§", "ping"]',
    "mysqldump -uroot -p§ shop",
    "mongosh -u app -p §",
    "sshpass -p § ssh host",
    "sqlcmd -S db -U sa -P §",
    "ldapsearch -x -D cn=admin -w §",
    "unzip -P § a.zip",
    "openssl pkcs12 -in a.p12 -passin pass:§",
    "keytool -list -storepass §",
    "htpasswd -bc .htpasswd admin §",
    "curl -sS \\\n  --user 'admin:§' https://h.invalid",
    "smbclient //h/share -U app%§",
    "rabbitmqctl add_user app §",
    "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '§';",
    "create role app with password '§';",
    'requests.get(url, auth=("app", "§"))',
    "amqp://app@corp.invalid:§@mq.invalid/",
    "| Host | User | Password |\n|---|---|---|\n| db | app | <password> |\n| mq | ops | `§` |",
    "> Login | **Password (prod)**\r\n> :-- | --:\r\n> ops | § (until May)\r\n",
    " id | passwd\n----+-------\n  1 | §",
    "+----+------+\n| user | pwd |\n+----+------+\n| ops | § |",
    'name,password,note\n"Doe, Jo",§,\n',
    '"email";"db_password"\n"jo@corp.invalid";"§"',
    "accounts.tsv\nuser\tpassword\nops\t§",
    "orders:§@tcp(db.invalid:3306)/orders?parseTime=true",
    'sql.Open("mysql", "root:§@unix(/run/mysqld.sock)/shop")',
    "orders:§@/orders",
    "DSN=report:§@db.invalid:5432/shop",
    "jdbc:oracle:thin:billing/§@warehouse",
    "connect billing/§@//db.invalid:1521/orders",
    'server.login(settings.get("user", None), "§")',
    "HTTPDigestAuth('ops', '§')",
    'httpx.get(url, auth = (user, "§"))',
    'request.SetBasicAuth(os.Getenv("USER"), "§")',
    'DriverManager.getConnection(\n    url,\n    "ops",\n    "§"\n);',
    'new NetworkCredential("ops", "§", "CORP")',
    "pika.PlainCredentials('ops', '§')",
    'smtp.PlainAuth("", from, "§", host)',
    "jwt.sign({ id: user.id, roles: ['a', 'b'] }, '§', { expiresIn: '1h' })",
    'token.SignedString([]byte("§"))',
    'await signIn(email, "§")',
    "QA credentials: tester / §",
    "**Login for the old dashboard:** `ops` / `§`",
    "Sign in with jo@corp.invalid / §.",
    "user/pass: admin/§",
    "Password:\n```\n§\n```",
    "The password for the replica is:\n\n```text\n§\n```",
    "### Admin password\n\n  ~~~\n  §\n  ~~~",
    "[Note] [Server] A temporary password is generated for root@localhost: §",
    "Your password has been reset to §",
    "Please use the following password to proceed:\n\n§\n",
    "RABBITMQ_ERLANG_COOKIE=§",
    "erlangCookie: §",
    "erl -sname a -setcookie §",
    'network={\n  ssid="office"\n  psk="§"\n}',
    "wpa-psk §",
    "listen stats\n  stats auth ops:§",
    "mc alias set backup https://s3.invalid:9000 uploader §",
    'mc alias set backup "$MINIO_URL" "uploader" "§" --api S3v4',
    "mc admin user add backup uploader §",
    "AUTH §",
    "Send `AUTH reader §` first.",
    "127.0.0.1:6379> auth §",
    "ACL SETUSER reader on >§ ~* +get",
]
KEY_FORMS = [
    "DATADOG_APP_KEY=§",
    "MAPS_KEY=§",
    "ALGOLIA_ADMIN_KEY: §",
    "API_KEY_PROD=§",
    "STRIPE_SECRET_BILLING=§",
    "SONAR_LOGIN=§",
    "AZURE_DEVOPS_PAT=§",
    "pagerduty_routing_key = '§'",
    "Ocp-Apim-Subscription-Key: §",
    "curl -H 'X-Auth-Token: §' https://h.invalid",
    "The API key is §.",
    "API key: `§`",
    "deploy --token §",
    "aws configure set aws_secret_access_key §",
    "//registry.invalid/:_authToken=§",
    '"auth": "§"',
    "Endpoint=sb://a.invalid/;SharedAccessKey=§;EntityPath=q",
    "- name: DD_APP_KEY\n  value: §",
    "https://a.invalid/c/b?sv=2022-11-02&sp=r&sig=§",
    "https://a.invalid/b?X-Amz-Expires=60&X-Amz-Signature=§&x=1",
    "https://a.invalid/api/run?code=§",
    "https://a.invalid/v1?access_token=§&page=2",
    "Authorization: Token §",
    "Send Bearer § with it",
    "Cookie: theme=dark; sessionid=§",
    "curl https://a.invalid -u §:",
    "gh secret set DEPLOY --body §",
    "| Service | Key |\n|---|---|\n| maps | § |",
    "| Name | API key |\n|---|---|\n| maps | § |",
    "client_id,client_secret\nweb,§",
    "env,token\nprod,§",
    "API token:\n```\n§\n```",
    "Unseal Key 3: §",
    "Recovery Key 1: §",
    "PresharedKey = §",
    "OTEL_EXPORTER_OTLP_HEADERS=x-team-key=§",
    'OTEL_EXPORTER_OTLP_TRACES_HEADERS="x-dataset=web,x-vendor-team=§"',
    "- name: OTEL_EXPORTER_OTLP_HEADERS\n  value: authorization=Basic%20§",
]
OTHERS = [
    ("https://§@git.invalid/a/b.git", noise(40, HEX)),
    ("https://§:x-oauth-basic@git.invalid/a", noise(40, HEX)),
    ("https://§:@api.invalid/v1", KEY),
    ("dsn https://§@o1.ingest.invalid/42", noise(32, HEX)),
    ("postgres://app:§@db.invalid/x", "p@ss" + "W0rd9"),
    ("https://discord.com/api/webhooks/123456789012345678/§", noise(68, URLSAFE)),
    ("https://api.telegram.org/bot§/getMe", "1234567890:AA" + noise(33)),
    ("https://mainnet.infura.io/v3/§", noise(32, HEX)),
    ("wss://eth-mainnet.g.alchemy.com/v2/§", noise(32, URLSAFE)),
    ("https://v6.exchangerate-api.com/v6/§/latest/EUR", noise(24, HEX)),
    ("https://maker.ifttt.com/trigger/door/with/key/§", noise(22)),
    ("VAULT_SECRET_ID=§", UUID),
    ("vault write auth/approle/login role_id=web secret_id=§", UUID),
    ("RABBITMQ_ERLANG_COOKIE=§", noise(20, string.ascii_uppercase)),
    ('psk="§"', "purple otter " + "sings loudly"),
    ("A temporary password is generated for root@localhost: §", "(q7,Lw" + ";e>R2k"),
    ("app:§@tcp(db.invalid)/shop", "Xk9m:P2" + "@vL8/qz"),
    ('user,password\nops,"§"', "Xk9mP2," + "vL8qz"),
    ('mail.login(sender, "§")', "marlin" + "spike"),
    ("cache.invalid:6379> AUTH §", "marlin" + "spike"),
    ("private_key: §", noise(24) + "25519Key"),
    ("password: §", "Summer" + "2026Key"),
    ("HEROKU_API_KEY=§", UUID),
    ("SNYK_TOKEN=§", UUID),
    ("client_secret: §", UUID),
    ("WEBHOOK_SECRET=§", "Blue-Falcon-" + "7731-Rain"),
    ("api_key = '§'", "live_abcdef" + "123456"),
    ("DB_PASSWORD=§", "SUMMER_" + "2026"),
    ("password: §", "correct-horse-" + "battery-9"),
    ("docker login -u app -p § on the host", "marlin" + "spike"),
    ("machine build login app password §", "marlin" + "spike"),
    ("deploy --token §", "-" + KEY),
    ("JWT_SECRET=§", "supersecret" + "123"),
    ("SECRET_KEY = '§'", "django-insecure-" + noise(50, LOWER + "!@#$%^&*(-_=+)")),
    ("AWS_SESSION_TOKEN=§", noise(900, BASE64)),
    ('"session_token": "§"', noise(900, BASE64)),
    ("SMTP_PASSWORD_PROD=§", "marlin" + "spike"),
    ('SMTP_PASSWORD="§"', "abcd efgh " + "ijkl mnop"),
    ("DB_PASSWORD=§", "Xk9mP2,v" + "L8;qz"),
    ("`redis-cli -a §`", "marlin" + "spike"),
    ("- name: DB_PASSWORD\n  value: §", "marlin" + "spike"),
    ("machine h.invalid login app password §", "marlin" + "spike"),
    ("Authorization: Basic §", encoded("app:hunter22")),
    ("kind: Secret\ndata:\n  url: §", encoded("postgres://db/" + KEY)),
    ("apiVersion: v1\ndata:\n  url: §\nkind: Secret", encoded("postgres://db/" + KEY)),
    ("client-key-data: §", encoded(f"{BEGIN}\n{noise(200)}")),
    (f"{BEGIN}\n{noise(64)}\n§\nAb3=\n{END}", noise(64, BASE64)),
    (f"> {BEGIN}\n> {noise(64)}\n> §\n> {END}", noise(9)),
    (f"-{BEGIN}\n-{noise(64)}\n-§\n-{END}", noise(64, BASE64)),
    (f'"{BEGIN}\\n" +\n"{noise(64)}\\n" +\n"§\\n"', noise(64, BASE64)),
]
CASES = [
    *((form, value) for form in PASSWORD_FORMS for value in PASSWORDS),
    *((form, value) for form in KEY_FORMS for value in KEYS),
    *((f"Use {prefix}§.", rest) for _, prefix, rest in TOKENS),
    *OTHERS,
]

HARMLESS = [
    f"idempotency token: {UUID}",
    f"IDEMPOTENCY_TOKEN={UUID}",
    f"Idempotency-Key: {UUID}",
    f'"ClientToken": "{UUID}"',
    f"reservation_token: {UUID}",
    f"session_id={UUID}",
    f"next_page_token: {KEY}",
    f"cache_key = '{noise(32, HEX)}'",
    f"key: deps-linux-{noise(64, HEX)}",
    f"public key: {KEY}",
    f"API_KEY_ID={noise(20, UPPER)}",
    f"token_sha256: {noise(64, HEX)}",
    f"signingkey = {noise(16, HEX).upper()}",
    f"signing key {noise(40, HEX).upper()}",
    f"The token was fixed in {noise(40, HEX)}.",
    f"integrity sha512-{noise(86, BASE64)}==",
    f"SSH key: SHA256:{noise(43, BASE64)}",
    f"Redis key: session:{KEY}",
    f"NEXT_PUBLIC_MAPS_KEY={KEY}",
    f"token: 0x{noise(40, HEX)}",
    "password: '%env(DB_PASSWORD)%'",
    "Reset password: SHOP-1234",
    "docker login -u USERNAME -p ACCESSTOKEN",
    f"token={noise(16)}...",
    "zip -P encrypts weakly",
    "ssh://git@git.invalid:owner/repository@v1",
    "PWD=/opt/build/agent1",
    "OLDPWD=/srv/app2 PWD=C:\\agents\\_work1",
    "DB_PASSWORD=/run/secrets/db_password1",
    "DB_PASSWORD_FILE=secrets/db1.txt",
    "PASSWORD_MIN_LENGTH=100000 PASSWORD_HASHER=bcrypt PASSWORD_RESET_TIMEOUT=259200",
    "password_encryption = scram-sha-256",
    "password: '$(DbPassword)'",
    "clientSecret: '$(ClientSecret)'",
    'password = "%DB_PASSWORD%"',
    'password: "#{DbPassword}#"',
    'password: "__DbPassword__"',
    'Password="$env:DbPassword1"',
    'password: "{{ vault_db_password }}"',
    'password: "@Microsoft.KeyVault(SecretUri=https://v.invalid/s/1)"',
    "DB_PASSWORD=op://prod/db1/password",
    "DB_PASSWORD=vault:secret/data/db1#password",
    "password: !Ref DbPassword",
    'password: "db-password"',
    "password = var.db_password2",
    "password=random_password.db1.result",
    "token: spacing.inline.200",
    'token: "color.blue.500"',
    "token: colorPrimary500",
    "secret: tls-cert-2026",
    "secret: k8s-tls-v2-x509-wildcard",
    "secret: default-token-x7k2p",
    "TLS_SECRET=wildcard-cert-2026-01",
    'secret: "prod/payments/stripe-2026"',
    "imagePullSecret: regcred202601",
    "secretName: s3-creds-eu-west-1",
    "{url:PublicUrl,secret:WebhookSecret}",
    "hf-token: hf-token:ref",
    "SECRET_KEY=projects/123456789/secrets/app/versions/3",
    "const token = getCsrfToken(name);",
    "api_key = settings.OAuth2ClientV2.key",
    "max_tokens: 128000, tokenizer: cl100k_base",
    "S3_KEY=exports/2026/01/report.csv",
    "--- PASS: TestS3Upload2x (0.01s)",
    "first_pass: 2026-01-02, proxy_pass backend1234;",
    "[Password storage](https://a.invalid/v1/Password2)",
    "nobody:*:-2:-2:Unprivileged User:/var/empty",
    "2001:db8:6000:abcd:ef01:beef",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-2026",
    "- name: DB_PASSWORD\n  value: $(DB_PASSWORD)",
    "- name: REGION\n  value: Frankfurt-22\n- name: DB_PASSWORD",
    "- name: PASSWORD_MIN_LENGTH\n  value: '120000'",
    "kind: ConfigMap\ndata:\n  logo: " + encoded("not a secret"),
    "password:\n  type: string\n  minLength: 12",
    "Each machine needs login and password rotation.",
    "The default login and password are printed once.",
    "machine api.invalid login <user> password <token>",
    'docker login -u "$USER" -p "$REGISTRY_PASSWORD"',
    "docker login --password-stdin < token.txt",
    "docker login && docker run -p 8080:80 app && mkdir -p build2026",
    "Never use docker login -p because it is kept in the history.",
    "redis-cli -a prints a warning.",
    "mysql -u root -p shop2026",
    "redis-cli -h cache -p 6380 ping",
    "Pass --password followed by the value.",
    "docker build --secret id=npmrc,src=.npmrc2 .",
    "https://build-agent-service-account@git.invalid/a",
    "https://a.invalid/b?sig=<signature>&key=user-settings-2026&code=404",
    "Authorization: Bearer $ACCESS_TOKEN",
    "Use Basic authentication or a Bearer token.",
    "hvs." + "X" * 30,
    "hf_hub_download_with_retries_and_a_progress_bar",
    "s.validateIncomingRequests(w)",
    "tskey-auth-<your key>",
    "xoxb-your-bot-token xoxb-style-tokens",
    "| User | Password |\n|---|---|\n| a | see the vault |\n| b | `$DB_PASS` |\n| c | argon2id |",
    "| User | Password |\n|---|---|\n| a | op://prod/db1/password |\n\n| b | Release2026 |",
    "| Key | Default |\n|---|---|\n| retry.max2 | 3 |\n| SHOP-1234 | open |",
    "| Token | Value |\n|---|---|\n| color-blue-500 | #1e40af |\n| OAuth2AccessToken | a type |",
    "| Env | Secret |\n|---|---|\n| prod | tls-cert-2026 |\n| dev | NPM_TOKEN |",
    "| Suite | Pass | Tokens |\n|---|---|---|\n| unit | Round12 | ~500/call |",
    f"key,size\n{noise(32, HEX)},12",
    f"user,password_hash,token_id\nops,{KEY},{UUID}",
    "user:password@tcp(localhost:3306)/db or %s:%s@tcp(%s)/%s or app:${DB_PASSWORD}@tcp(db)/x",
    "jdbc:oracle:thin:@//db.invalid:1521/orders jdbc:oracle:thin:app/<password>@db",
    "git@git.invalid:2222/team/repository import:src@/components",
    'smtp.login(user, password); smtp.login("ops", os.environ["SMTP_PASSWORD"])',
    'HTTPBasicAuth("user", "<password>"); getConnection(url, "reporting", secret)',
    'jwt.sign(payload, process.env.JWT_SECRET, { algorithm: "HS256" })',
    'jwt.decode(token, key, "RS256"); passport.authenticate("google", "profile")',
    'withCredentials("registry", "deploy-password")',
    "Staging creds: admin / <password>",
    "Credentials: Vault / 1Password",
    "Login: OAuth2 / OpenID, credentials: team/vault2026",
    "Service account: ci/deployer2 and login: https://sso.invalid/v2/start",
    "Password:\n```\n<password>\n```",
    "Password:\n```sh\npass show db2026\n```",
    "A temporary password is generated for root@localhost: <password>",
    "The password is generated for you: nothing to type.",
    "Unseal Key 1: <key>, key 2: partition-by-region",
    f"VAULT_ROLE_ID={UUID} secret_id_accessor={UUID}",
    "aws secretsmanager get-secret-value --secret-id production2026",
    "SESSION_COOKIE=sessionid2 RABBITMQ_ERLANG_COOKIE=$COOKIE",
    "key_mgmt=WPA-PSK and TLS-PSK ChaCha20 with psk=<passphrase>",
    "stats auth admin:${STATS_PASSWORD}",
    "mc alias set backup https://s3.invalid $ACCESS_KEY $SECRET_KEY",
    "gh alias set bugs issue list --label=bugs2026",
    "AUTH failed, NOAUTH Authentication required, AUTH CRAM-MD5, AUTH LOGIN XOAUTH2",
    f"OTEL_EXPORTER_OTLP_HEADERS=x-team-key=$TEAM_KEY,x-tenant-id={UUID}",
    "https://mainnet.infura.io/v3/YOUR_PROJECT_ID https://docs.chainstack.com/getting-started",
    "private_key: Ed25519PrivateKey",
    "def refresh(token: OAuth2AccessToken, signing_key: Secp256k1SigningKey) -> None:",
    "secret_key: &X25519StaticSecret, private_key: ed25519.PrivateKey",
    "credentials: X509Certificate2, apiKey: Auth0ApiKeyV2?",
]


def is_refused(text):
    try:
        secrets.refuse(text, "the text")
    except TeamloreError:
        return True
    return False


def assert_removed(text, value):
    assert is_refused(text), text
    for cleaned in (secrets.redacted(text), secrets.scrubbed(text)):
        assert value[:5] not in cleaned and value[-5:] not in cleaned, cleaned
        assert not is_refused(cleaned), cleaned
        assert cleaned.count("\n") == text.count("\n")


@pytest.mark.parametrize(("provider", "prefix", "rest"), TOKENS, ids=[row[0] for row in TOKENS])
def test_a_provider_s_key_is_known_by_its_form(provider, prefix, rest):
    [(kind, _)] = secrets.found_in(f"Use {prefix}{rest}.")
    assert provider in kind
    assert isinstance(kind, Message)
    assert_removed(f"({prefix}{rest})", rest)


@pytest.mark.parametrize("form", PASSWORD_FORMS)
def test_a_password_is_known_by_its_place(form):
    for password in PASSWORDS:
        assert_removed(form.replace("§", password), password)


@pytest.mark.parametrize("form", KEY_FORMS)
def test_a_key_is_known_by_its_place(form):
    for key in KEYS:
        assert_removed(form.replace("§", key), key)


@pytest.mark.parametrize(("form", "value"), OTHERS, ids=range(len(OTHERS)))
def test_other_forms(form, value):
    assert_removed(form.replace("§", value), value)


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_what_only_looks_like_a_secret_passes(text):
    assert secrets.redacted(text) == text
    assert secrets.redacted(json.dumps({"note": text})) == json.dumps({"note": text})


@given(st.sampled_from(CASES), st.sampled_from("\t\n \b"), st.integers(1, 3))
def test_no_depth_of_json_escapes_hides_a_secret(case, separator, depth):
    form, value = case
    text = "before" + separator + form.replace("§", value) + "\nafter"
    for _ in range(depth):
        text = json.dumps(text)
    assert_removed(text, value)


@given(st.sampled_from(CASES), st.sampled_from(["\u200b", "\xad", "\x1b[1m"]), st.integers(0, 999))
def test_what_cannot_be_seen_does_not_hide_a_secret(case, unseen, place):
    form, value = case
    text = form.replace("§", value)
    place %= len(text)
    assert_removed(text[:place] + unseen + text[place:], value)


@given(st.lists(st.sampled_from(CASES), min_size=2, max_size=5))
def test_one_secret_does_not_shelter_the_next(cases):
    text = "\n\n".join(form.replace("§", value) for form, value in cases)
    for _, value in cases:
        assert_removed(text, value)


def test_a_backslash_in_a_password_is_no_escape():
    password = "Xk9" + r"\nvL8\tqz"
    assert secrets.redacted(f"DB_PASSWORD='{password}'") == "DB_PASSWORD='[redacted]'"


def test_an_embedded_image_passes_and_hides_nothing():
    image = f"![](data:image/png;base64,{noise(200_000, BASE64)})"
    assert secrets.redacted(f"{image} hvs.{KEY}") == f"{image} hvs.[redacted]"


def test_the_first_secret_of_each_line_is_found():
    text = f"İ API_KEY={KEY} TOKEN={KEY}\nnothing\n- name: API_KEY\n  value: {KEY}"
    assert [start for _, start in secrets.found_in(text)] == [text.index(KEY), text.rindex(KEY)]


@pytest.mark.parametrize("form", ["deploy --token §", "password: §", "run redis-cli -a § to see"])
def test_a_suspicion_is_scrubbed_but_not_refused(form):
    text = form.replace("§", "swordfish")
    assert not is_refused(text)
    assert secrets.scrubbed(text) == form.replace("§", "[redacted]")


def test_a_pair_is_refused_when_an_edit_brings_it_in(repo):
    repo.record("deploy", "Deploy settings", "env:\n  - name: REGION\n    value: eu")
    body = f"env:\n  - name: REGION\n    value: eu\n  - name: DD_APP_KEY\n    value: {KEY}"
    error = repo.error("edit", "deploy", "--body", body)
    assert error["code"] == "secret"
    assert KEY not in json.dumps(error)


def test_each_provider_s_kind_has_a_template():
    english = [kind for kind, _, _ in providers._RULES] + list(web._WEBHOOKS)
    assert [kind for kind in english if not isinstance(kinds.of_provider(kind), Message)] == []
    assert kinds.of_provider("a GitHub token").values == {"provider": "GitHub"}


def test_a_cell_after_a_row_of_names_is_still_judged():
    assert not is_refused("|key|token|api_key|password|")
    assert is_refused("|key|token|password|Tr0ub4dor-3x|")


def test_importing_the_scanner_loads_no_rules():
    code = "import sys, teamlore.model.secrets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "teamlore.model.secrets" in loaded
    assert "teamlore.model.secrets.assignments" not in loaded
