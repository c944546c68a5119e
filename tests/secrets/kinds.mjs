// One small example for each kind of credential that is easy to miss, and of text that is easy to mask wrongly.
// Every credential is fake and is assembled from a seeded PRNG.
import { createHash } from "node:crypto";

const WORDS =
  "anchor bramble cinder drizzle ferret gazebo hammock iguana jasmine kettle lobster mitten nutmeg orchid puffin quartz".split(
    " ",
  );
const CYRILLIC = "Ромашка Медведь Капуста Снежинка".split(" ");

function generator(label) {
  let counter = 0;
  const digest = () => createHash("sha512").update(`${label}/${counter++}`).digest();
  const pick = (list) => list[digest().readUInt32BE() % list.length];
  const word = () => pick(WORDS);
  const Word = () => word().replace(/^./, (ch) => ch.toUpperCase());
  const num = () => 100 + (digest().readUInt16BE() % 900);
  const secrets = [];
  return {
    secrets,
    pick,
    word,
    Word,
    num,
    plant(value) {
      secrets.push(value);
      return value;
    },
    password: () => `${Word()}${Word()}${num()}`,
    phrase: () => [word(), word(), word(), word()].join(" "),
    short: () => 10 + (num() % 90),
    hex: (n) => digest().toString("hex").slice(0, n),
    base64: (bytes) => digest().subarray(0, bytes).toString("base64"),
    alnum: (n) => Buffer.concat([digest(), digest(), digest()]).toString("base64").replace(/\W/g, "").slice(0, n),
  };
}

const MISSES = {
  "quoted-phrase-with-short-word": (g) => `GPG_PASSPHRASE="${g.plant(`${g.phrase()} ${g.short()}`)}"`,
  "phrase-under-pass": (g) => `const login = { user: 'tomas@mail.lan', pass: '${g.plant(g.phrase())}' };`,
  "unquoted-phrase-with-short-word": (g) =>
    `HOME=/home/tomas\nKOPIA_PASSWORD=${g.plant(`${g.phrase()} ${g.short()}`)}\nSHLVL=1`,
  "spliced-quote": (g) => `export IMAP_PASSWORD='${g.plant(`${g.Word()}${g.num()}'\\''${g.password()}`)}'`,
  "looks-like-variable": (g) => `COUCHDB_PASSWORD='${g.plant(`$${g.Word()}${g.word()}${g.num()}!`)}'`,
  "looks-like-call": (g) => `INFLUX_PASSWORD=${g.plant(`${g.Word()}${g.num()}(${g.password()}`)}`,
  "looks-like-member": (g) =>
    `mqtt:\n  username: sensors\n  password: ${g.plant(`${g.Word()}.${g.Word()}.${g.num()}`)}`,
  "non-latin": (g) => `CLICKHOUSE_PASSWORD=${g.plant(`${g.pick(CYRILLIC)}${g.Word()}${g.num()}!`)}`,
  "plural-list": (g) => `SIGNING_KEYS=${g.plant(g.base64(22))},${g.plant(g.base64(22))}`,
  "plural-map": (g) => `user_passwords = {\n  tomas = "${g.plant(g.password())}"\n}`,
  "weak-name": (g) =>
    `define('SECURE_AUTH_SALT', '${g.plant(`${g.alnum(14)}|; ${g.alnum(15)}<}~${g.alnum(14)} ]^${g.alnum(12)}`)}');`,
  "named-by-resource-type": (g) =>
    `{"type": "random_password", "name": "broker", "instances": [{"attributes": {"length": 24, "result": "${g.plant(g.alnum(24))}"}}]}`,
  "short-decoded-secret": (g) =>
    `$ kubectl get secret grafana -o jsonpath='{.data.admin-password}' | base64 --decode\n${g.plant(g.alnum(14))}`,
  "bare-key-file": (g) => `==> config/credentials/production.key <==\n${g.plant(g.hex(32))}`,
  "positional-argument": (g) =>
    `#2 /srv/forum/lib/Store.php(58): mysqli->__construct('db2.lan', 'forum', '${g.plant(g.password())}', 'forum')`,
  "repeat-of-masked": (g) => `+ CODECOV_TOKEN=${g.plant(g.hex(36))}\n+ test -n ${g.secrets[0]}`,
  "traced-stdin": (g) =>
    `+ printf %s ${g.plant(g.password())}\n+ helm registry login charts.lan --username tomas --password-stdin`,
  "long-value-in-argument-list": (g) => `args:\n  - --api-key\n  - ${g.plant(g.alnum(190))}`,
  "spring-default": (g) => `spring.rabbitmq.password=\${BROKER_PASSWORD:${g.plant(g.password())}}`,
  "signed-session-cookie": (g) =>
    `curl https://wiki.lan/me -b 'lang=sv; wiki.sid=s%3A${g.plant(`${g.alnum(32)}.${g.alnum(43)}`)}'`,
  "data-frame": (g) => `   login          password\n0  tomas  ${g.plant(g.password()).padStart(16)}`,
  "pair-in-diff": (g) =>
    `   - name: LDAP_PASSWORD\n-    value: "${g.plant(g.password())}"\n+    value: "${g.plant(g.password())}"`,
};

const FALSE_MASKS = {
  "relative-route": "const endpoints = { accessToken: 'api/v3/session/renew' };",
  "css-selector": "const fields = { newPassword: '#signup-pass-field' };",
  "sed-expression": 'sed -i "s/^SMTP_PASSWORD=.*/SMTP_PASSWORD=$value/" mail.conf',
  "percent-reference": "client_secret: '%env(OAUTH_CLIENT_SECRET)%'",
  "bound-attribute": '<signup-box :password="model.password2" />',
  "prerelease-version": '{"devDependencies": {"secure-password": "5.1.0-alpha.3"}}',
  "lexical-token": '{"token": "printer-mx4920", "position": 2}',
};

export function cases(seed = 1) {
  const row = (kind, name, text, secrets) => ({
    id: `${kind}/${name}`,
    kind,
    text: `${text}\n`,
    secrets,
    random: secrets.map((secret) => [secret]),
    keep: [],
    ...(text.startsWith("{") && { json: true }),
  });
  return [
    ...Object.entries(MISSES).map(([name, write]) => {
      const g = generator(`${seed}/${name}`);
      return row("miss", name, write(g), g.secrets);
    }),
    ...Object.entries(FALSE_MASKS).map(([name, text]) => row("false-mask", name, text, [])),
  ];
}
