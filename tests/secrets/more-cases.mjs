// More model-labelled cases, in the marks of cases.mjs. Here ‹…› may also hold a shape, such as ‹acme_{b62:32}›.
import { fromRows } from './cases.mjs';

const context = [
  // Providers that have no rule
  '«using» ‹acme_li¦ve_{b62:32}› «now»', '«got» ‹zed_s¦k_{hex:40}›', '‹wv-p¦at-{b62:28}›', '«retry with» ‹qx_{b62:44}›',
  '["‹nimbus_a¦pi_{b62:30}›"]', '| «bot» | ‹orbit_sec¦ret_{b36:40}› |', '‹s¦k_{b62:32}›', '‹tl_k¦ey_{b62:26}›',
  // Names
  '«MAILGUN_KEY»=‹hex32›', '«GITHUB_TOKEN_CI»=‹opaque›', '«RABBITMQ_DEFAULT_PASS»: ‹pw›', '«MINIO_ROOT_PASSWORD»: ‹pw›',
  '«APP_SECRET»=‹pw›', '«SSHPASS»=‹pw› «sshpass -e ssh host»', '«DB_PASSWORD»=‹symbols›', '«password»: ‹symbols›',
  '«PrivateKey» = ‹base64›\n«Address = 10.0.0.2/32»', '«PresharedKey» = ‹base64›', '«psk»="‹pw›"', '«client-key-data»: ‹{b64:120}›',
  '«bindpw» ‹{b62:14}›', '«masterauth» ‹pw›', '«ansible_become_pass»: ‹pw›', '«storePassword» "‹pw›"', '«keyPassword»=‹pw›',
  '«sasl.jaas.config=PlainLoginModule required» username="svc" password="‹pw›";', '«TOTP_SECRET»=‹{b32:32}›',
  'otpauth://totp/«Acme:ana»?secret=‹{b32:32}›&«issuer=Acme»', '«Ocp-Apim-Subscription-Key»: ‹hex32›', '«PRIVATE-TOKEN»: ‹opaque›',
  '«x-amz-security-token»: ‹{b64:200}›', '«X-CSRF-Token»: ‹opaque›', '«oauth_token»: ‹opaque›', '«SESSION_KEY»=‹hex64›',
  '«Endpoint=sb://bus.example.com/»;SharedAccessKeyName=Root;SharedAccessKey=‹base64›', '«SENTRY_DSN»=https://‹hex32›@«o1.example.com/42»',
  // Code
  'const «apiKey» = "‹opaque›";', '«password»: str = "‹pw›"', 'const «API_TOKEN»: &str = "‹hex32›";', '«dbPassword» := "‹pw›"',
  "define('«DB_PASSWORD»', '‹symbols›');", "'«password»' => '‹pw›',", ':«password» => "‹pw›"', 'os.environ["«API_KEY»"] = "‹hex32›"',
  'ds.«setPassword»("‹pw›");', 'props.put("«password»", "‹{b62:16}›");', '#define «WIFI_PASSWORD» "‹pw›"', '$env:«API_TOKEN» = "‹opaque›"',
  'requests.get(url, «auth»=("ana", "‹pw›"))', '{User:app «Password»:‹pw› «Port:5432»}', 'Config { «user: "app"», password: Some("‹pw›") }',
  'DbConfig(«user=app», password=‹pw›, «port=5432»)', 'map[«Accept:[*/*]» Authorization:[Bearer ‹opaque›]]', 'ENV «API_KEY» ‹hex32›',
  'password: ${«DB_PASSWORD»:-‹{b62:16}›}', '«api_keys»:\n  - ‹opaque›\n  - ‹opaque›\n«port: 80»', '{"«apiKeys»":["‹hex32›","‹hex32›"]}',
  // Commands
  '«redis-cli -h cache» -a ‹pw› «ping»', '«docker login» -u ci -p ‹pw› «registry.example.com»', '«sqlcmd -S db» -U sa -P \'‹symbols›\'',
  '«ldapsearch -x» -D cn=admin -w ‹pw› «-b dc=example»', '«openssl pkcs12 -export» -passout pass:‹pw›', '«keytool -list» -storepass ‹pw›',
  'echo ‹pw› | «docker login --password-stdin»', "echo 'root:‹pw›' | «chpasswd»", '«htpasswd -b users» ana ‹pw›', 'java -D«db.password»=‹pw› «-jar app.jar»',
  '«aws configure set» aws_secret_access_key ‹aws-secret›', '«helm install db» --set auth.rootPassword=‹pw›,«auth.database=app»',
  '«kubeadm join» --token ‹{b36:6}.{b36:16}›', "«CREATE USER 'app'@'%'» IDENTIFIED BY '‹symbols›';", 'cu¦rl --user "ana:‹pw›" «https://example.com»',
  '{"args":["«serve»","--password","‹pw›"]}', '«mongosh» -u admin -p ‹pw›', '«wget» --http-password=‹pw› «https://example.com»', 'cu¦rl -b "sessionid=‹session›" «https://example.com»',
  '«npm config set» //registry.example.com/:_auth¦Token ‹uuid›', '«vault login» ‹{b62:26}›', '«az login --service-principal» -u app -p ‹opaque›',
  // Output
  '«Using generated security password»: ‹uuid›', '«Your temporary password is» ‹{b62:12}›', '«Root Token»: ‹opaque›', '«Unseal Key 1»: ‹{b64:44}›',
  '«API key»: ‹opaque›', '«Client Secret»: ‹opaque›', '«Key                  Value»\n---                  -----\ntoken                ‹opaque›',
  'A temporary password is generated for «root@localhost»: ‹symbols›', '«Access key ID,Secret access key»\n‹aws-key-id›,‹aws-secret›',
  ' «id | login» | password\n----+-------+---------\n  1 | «ana»   | ‹pw›', '«user,password,role»\nana,‹pw›,«admin»\nbo,‹pw›,«guest»',
  '{"«Name»":"/prod/db/password","Type":"SecureString","Value":"‹pw›"}', '{"«db_password»":{"sensitive":true,"type":"string","value":"‹pw›"}}',
  '<property>\n  <name>«fs.s3a.secret.key»</name>\n  <value>‹aws-secret›</value>\n</property>', '<key>«Password»</key>\n<string>‹pw›</string>',
  '<wsse:Password Type="text">‹pw›«</wsse:Password>»', '«ParameterKey=DBPassword»,ParameterValue=‹pw›', '«next»=https%3A%2F%2Fapi.example.com%2F%3Faccess_token%3D‹opaque›',
  '<div data-config="{&quot;«apiKey»&quot;:&quot;‹hex32›&quot;}">', '«Authorization»: Digest username="ana", response="‹hex32›"',
  '«Authorization: AWS4-HMAC-SHA256» Credential=‹aws-key-id›/20250101/s3, SignedHeaders=host, Signature=‹hex64›', '«root»:$6$‹{b62:16}${b62:86}›:«19000:0:99999:7:::»',
  '{«"kty":"EC"»,"crv":"P-256","x":"{u64:43}","d":"‹{u64:43}›"}', '«localhost:*:*»:postgres:‹pw›', 'jdbc:oracle:thin:scott/‹pw›@«db:1521/orcl»',
  '~ «password» = "‹{b62:12}›" -> "‹{b62:12}›"', 'Content-Disposition: form-data; name="«password»"\n\n‹pw›\n«--boundary»',
  '«.example.com»\tTRUE\t/\tTRUE\t0\tsessionid\t‹session›', '{"«otp»":"‹{num:6}›"}',
  // Keys
  '‹{b64:64}›\n‹{b64:64}›\n‹{b64:22}›==\n-----END RSA PRIV¦ATE KEY-----\n«done here»',
  '-----BEGIN PGP PRIV¦ATE KEY BLOCK-----\nVersion: 2\n\n‹{b64:64}›\n‹{b64:64}›\n‹{b64:20}›\n=‹{b62:4}›\n-----END PGP PRIV¦ATE KEY BLOCK-----',
  '«Public-Lines: 1»\n{b64:64}\nPrivate-¦Lines: 2\n‹{b64:64}›\n‹{b64:44}›\n«Private-MAC»: {hex:40}',
  '«KEY»=-----BEGIN PRIV¦ATE KEY----- ‹{b64:64}› ‹{b64:64}› ‹{b64:12}› -----END PRIV¦ATE KEY-----',
  '«pem» = "-----BEGIN EC PRIV¦ATE KEY-----\\n" +\n  "‹{b64:64}›\\n" +\n  "‹{b64:12}›\\n" +\n  "-----END EC PRIV¦ATE KEY-----";',
  '-----BEGIN RSA PRIV¦ATE KEY-----\n«Proc-Type: 4,ENCRYPTED»\nDEK-Info: AES-128-CBC,{HEX:32}\n\n‹{b64:64}›\n‹{b64:64}›\n-----END RSA PRIV¦ATE KEY-----',
];

const clean = [
  '{"nextPageToken":"{u64:60}","NextToken":"{b64:80}","continuation_token":"{u64:40}"}', '{"next_cursor":"cur_{b62:44}"}', 'STRIPE_PUBLISHABLE_KEY=p¦k_live_{b62:40}',
  '{"id":"cs_test_{b62:58}"}', 'auth-api-{hex:40}', 'api-gateway-{hex:10}-{b36:5}   Running', 'test_api_key_rotation_with_expired_credentials PASSED',
  'dist/api-{b62:22}.js', 'CACHE_KEY={hex:40}', 'GPG_KEY={HEX:40}', '{"kmsKeyId":"{uuid}","secretId":"{uuid}","tokenId":"{hex:32}"}', 'Sec-WebSocket-Key: {b64:22}==',
  '{"token":"0x{hex:40}","symbol":"USDC"}', '{"pass":12,"fail":0}', 'PASS src/auth/token.test.ts (5.2 s)', 'pass: 120, fail: 3', 'ok 12 - rejects a wrong password',
  'password = form.cleaned_data["password1"]', 'const token = useAuthStore((s) => s.token);', 'password: hashedPassword,', 'token: Optional[str] = None',
  'secret: Uint8Array;', 'password = password2', 'self.token = token2', 'let secret = base64_decode(input)?;', 'api_key=settings.OPENAI_API_KEY,', 'PASSWORD_FIELD = "password"',
  '{"password":"Password","confirmPassword":"Confirm your password"}', '{"password":"Contraseña"}', 'password: { type: String, required: true },', 'ERROR_INVALID_PASSWORD = 1323',
  'TOKEN = "identifier"', 'token = lookahead', 'case "password": return mask(value);', 'print("Password: " + password)', 'log.info("token=%s user=%s", token, user)',
  'password: !vault |', 'password: !Ref DbPassword', 'api_key: op://dev/service/credential', 'password: ENC[AES256_GCM,data:{b62:20},type:str]', 'existingSecret: orders-db-2',
  'password    requisite    pam_pwquality.so retry=3', 'Password: required', 'password: incorrect', 'Token expired at 2025-01-01T10:00:00Z', 'token expires in 3600s',
  'Password changed successfully', 'The password is too short.', 'Set the password to something memorable.', 'secret: true', 'token usage: 12345', 'Authorization: required',
  'usage: login [-p PASSWORD] [--token TOKEN]', '  --api-key <key>   The key to use', 'mysql -h db -P 3306 -u app -p', 'curl -u ana https://example.com', 'ssh-keygen -t ed25519 -N "" -f id',
  'Cookie: theme=dark; lang=en-US', 'auth: oauth2', 'auth_method: client_secret_post', 'password_algorithm: argon2id', 'secretKey: tls.key', 'key: {hex:32}',
  'if (line.startsWith("-----BEGIN PRIV¦ATE KEY-----")) {\n  return parsePkcs8PrivateKeyFromPem(line);\n}', 'kind: ConfigMap\ndata:\n  mode: {b62:20}',
  'https://example.com:8080/users/ana@example.com', 'redis://localhost:6379/0', 'mongodb://db1:27017,db2:27017/app', 'postgres://user:password@localhost/db',
  'npm WARN deprecated jsonwebtoken@8.5.1', '"js-tokens": "^4.0.0",', '"@aws-sdk/credential-provider": "3.600.0",', '"cookie": "0.6.0",', 'next-auth: 5.0.0-beta.19',
  'src/auth/token.rs:120:5: warning: unused variable', 'token:      v1beta1', 'passwordless: magic-link', 'Compiling secret-service v4.0.0', 'sessionId: {uuid}',
];

export const cases = (seed = 1) => fromRows({ context, clean }, seed);
