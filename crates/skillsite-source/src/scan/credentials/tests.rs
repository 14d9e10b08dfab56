//! What counts as a credential in plain text.

use skillsite_model::Sha256;

use super::*;

pub(in crate::scan) const LETTERS_AND_DIGITS: &str =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Made at run time, so that no scanner takes this file for a leak.
pub(in crate::scan) fn random(seed: usize, length: usize, alphabet: &str) -> String {
    let byte =
        |index: usize| usize::from(Sha256::of(format!("{seed} {index}").as_bytes()).as_bytes()[0]);
    (0..length).map(|index| char::from(alphabet.as_bytes()[byte(index) % alphabet.len()])).collect()
}

#[test]
fn nearly_every_random_credential_is_found() {
    for (template, length, alphabet) in [
        ("Authorization: Token {}", 40, "0123456789abcdef"),
        ("-H 'X-API-Key: {}'", 32, LETTERS_AND_DIGITS),
        ("set(\"Authorization\", \"Bearer {}\")", 32, LETTERS_AND_DIGITS),
        ("<password>\n  {}\n</password>", 24, LETTERS_AND_DIGITS),
        ("<add key=\"ApiKey\" value=\"{}\"/>", 32, LETTERS_AND_DIGITS),
        ("Server=db;Password=a1!B{};", 20, LETTERS_AND_DIGITS),
        ("curl -u me:{} https://example.com", 24, LETTERS_AND_DIGITS),
        ("tool --api-key {}", 32, LETTERS_AND_DIGITS),
        ("const apiKey: string = '{}'", 32, LETTERS_AND_DIGITS),
        ("api_key: Optional[str] = '{}'", 32, LETTERS_AND_DIGITS),
        ("process.env.API_KEY || '{}'", 32, LETTERS_AND_DIGITS),
        ("os.getenv('TOKEN') or '{}'", 32, LETTERS_AND_DIGITS),
        ("ENV API_KEY {}", 32, LETTERS_AND_DIGITS),
        ("| API key | `{}` |", 32, LETTERS_AND_DIGITS),
        ("The password is {}.", 32, LETTERS_AND_DIGITS),
        ("api_key: >-\n  {}", 32, LETTERS_AND_DIGITS),
        ("OPENAI_KEY = '{}'", 32, LETTERS_AND_DIGITS),
        ("https://api.example.com/find?q=a&key={}", 32, LETTERS_AND_DIGITS),
        ("Cookie: theme=dark; sessionid={}", 32, LETTERS_AND_DIGITS),
        ("https://a.example.com/c?sv=2022-11-02&sp=rw&sig={}", 43, LETTERS_AND_DIGITS),
        ("PRIVATE_KEY=0x{}", 64, "0123456789abcdef"),
        ("git clone https://{}@example.com/a", 40, "0123456789abcdef"),
        ("mysql -uroot -p{} shop", 24, LETTERS_AND_DIGITS),
        ("machine example.com login me password {}", 24, LETTERS_AND_DIGITS),
        (r#"{"kty": "EC", "d": "{}"}"#, 43, LETTERS_AND_DIGITS),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.{}", 43, LETTERS_AND_DIGITS),
        ("https://api.example.com/files?token={}", 32, LETTERS_AND_DIGITS),
        ("https://example.com/a.png?access_token={}", 32, LETTERS_AND_DIGITS),
        ("https://example.com/a.png?token=ghp_{}", 36, LETTERS_AND_DIGITS),
        ("AKIA{}", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
        ("token ghp_{}", 36, LETTERS_AND_DIGITS),
        ("sk-ant-api03-{}", 93, LETTERS_AND_DIGITS),
        ("key = 'sk-proj-{}'", 64, LETTERS_AND_DIGITS),
        ("hf_{}", 34, &LETTERS_AND_DIGITS[..52]),
        ("xoxb-2048815162-3429901762-{}", 24, LETTERS_AND_DIGITS),
        ("postgres://app:{}@db.internal/app", 16, LETTERS_AND_DIGITS),
        ("export SERVICE_API_KEY=\"{}\"", 32, "0123456789abcdef"),
        ("accessKey: AKIA{}", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
        ("SLACK_TOKEN=xoxb-2048815162000-3429901762111-{}", 24, LETTERS_AND_DIGITS),
        ("db_passwd    => '{}'", 32, LETTERS_AND_DIGITS),
        ("密钥：`{}`", 32, "0123456789abcdef"),
        ("aws_secret_access_key = {}", 40, LETTERS_AND_DIGITS),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n", 64, LETTERS_AND_DIGITS),
        ("\"-----BEGIN PRIVATE KEY-----\\n{}\\n\"", 64, LETTERS_AND_DIGITS),
    ] {
        let is_found = |&seed: &usize| {
            let secret = random(seed, length, alphabet);
            let text = template.replace("{}", &secret);
            find(text.as_bytes()).into_iter().any(|it| text[it.span].contains(&secret))
        };
        let found = (0..200).filter(is_found).count();
        assert!(found >= 196, "{template}: {found} of 200");
    }
}

#[test]
fn placeholders_are_not_credentials() {
    for text in [
        "AKIAIOSFODNN7EXAMPLE",
        "Authorization: Basic dXNlcm5hbWU6cGFzc3dvcmQ=",
        "Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==",
        "password = 'SecurePass123!'",
        "The password is PBKDF2-HMAC-SHA256-hashed.",
        "api_key: 123e4567-e89b-12d3-a456-426614174000",
        r#"{"access_token": "2YotnFZFEjr1zCsicMWpAA"}"#,
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-ant-api03-your-key-goes-here-and-is-long-enough",
        "sk-learn-is-a-library-for-machine-learning-tasks",
        "api_key = \"a1b2c3d4e5f6g7h8i9j0k1l2\"",
        "token = get_credentials_from_vault_v2()",
        "secret: getStringFromSystemVars",
        "password: ${DATABASE_PASSWORD_FROM_ENV}",
        "postgres://user:mysecretpassword@localhost/db",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ] {
        assert_eq!(find(text.as_bytes()), [], "{text}");
    }
}

#[test]
fn a_random_value_that_opens_nothing_is_no_credential() {
    for start in [
        "nextPageToken: ",
        "clientToken: ",
        "CACHE_KEY=",
        "https://example.com/sheet?key=",
        "Cookie: theme=",
        "https://a.example.com/c?sv=2022-11-02&sp=r&sig=",
        "tar -p",
        r#"{"d": ""#,
        "\"file_token\": \"",
        "api_key = pk_live_",
        "https://example.com/a.png?alt=media&#x26;token=",
        "https://example.com/share/7?token=",
        "https://example.com/a.png?jwt=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.",
        "AccountKey=Eby8vdM02xNO",
    ] {
        let text = format!("{start}{}", random(1, 32, LETTERS_AND_DIGITS));
        assert_eq!(find(text.as_bytes()), [], "{text}");
    }
}

#[test]
fn every_format_is_found_and_its_placeholder_is_not() {
    for format in issuers::FORMATS {
        let alphabet: String =
            LETTERS_AND_DIGITS.chars().filter(|&c| format.alphabet.has(c as u8)).collect();
        let length = *format.length.start();
        for prefix in format.prefixes {
            let is_found = |&seed: &usize| {
                let text = format!("use {prefix}{} here", random(seed, length, &alphabet));
                find(text.as_bytes()).iter().any(|it| it.kind == format.kind)
            };
            assert!((0..10).filter(is_found).count() >= 9, "{prefix}");
            assert_eq!(find(format!("{prefix}{}", "A".repeat(length)).as_bytes()), []);
        }
    }
}

fn found_in_table(table: &str) -> Vec<String> {
    let table = table.replace('@', &random(1, 32, LETTERS_AND_DIGITS));
    let found = find_in_columns(table.as_bytes());
    found.into_iter().map(|credential| table[credential.span].to_owned()).collect()
}

#[test]
fn a_secret_is_found_under_its_header_however_the_table_was_saved() {
    for table in [
        "user,password\nann,@\n",
        "Access key ID,Secret access key\r\nx,@",
        "\u{FEFF}api_key\tsize\n@\t5\"\n",
        "size\ttoken\n5\"\t@\n",
        "sep=;\nname;API Key (prod)\na,b;@\n",
        "# Exported today\n\"note\", \"Token\"\n\"a, \"\"b\"\"\nc\", \"@\"\n",
        "client_secret\r@\r",
        "Accounts,,\n,,\nuser,password,note\nann,@,\n",
        "'user','password'\n'ann','@'\n",
        "token\nnot set\n\n@\n",
        "user,token,note\nbob\n,@\n",
        "Exported accounts\nuser,password\nann,@\n",
        "key,value\nAPI_KEY,@\nCOMMIT,@\n",
    ] {
        let found = found_in_table(table);
        assert_eq!(found.len(), 1, "{table:?}");
        assert!(found[0].starts_with(&random(1, 32, LETTERS_AND_DIGITS)), "{table:?}");
    }
}

#[test]
fn a_header_may_have_16_kib_with_its_line_end() {
    let table = |size: usize| format!("{},token\nx,@\n", "a".repeat(size - ",token\n".len()));
    assert_eq!(found_in_table(&table(16 << 10)).len(), 1);
    assert_eq!(found_in_table(&table((16 << 10) + 1)).len(), 0);
}

#[test]
fn a_markdown_table_is_searched_wherever_it_stands() {
    let secret = random(1, 32, LETTERS_AND_DIGITS);
    for (table, count) in [
        ("| service | API key |\n|---|---|\n| a | @ |\n| b | `@` |", 2),
        ("  | **Password** | user |\r\n  | :-- | --: |\r\n  | @ | a |\r\n", 1),
        ("| token | commit |\n|-|-|\n| none | @ |\n\n| id | b |\n|-|-|\n| @ | c |\n", 0),
        ("| Variable | Use | Value |\n|-|-|-|\n| `API_KEY` | CRM | @ |\n| ID | CRM | @ |\n", 1),
        ("| Setting | Value |\n|-|-|\n| Password | Vq7mXz29LpRt4KbW |\n", 1),
        ("| Service | Password |\n|-|-|\n| a \\| b | <code>@</code> |\n", 1),
        ("```csv\nuser,password\nann,@\n```\nb,@\n\n  ```TSV\r\n  token\tuser\r\n  @\tann", 2),
        ("Start with ```csv.\n\n| user | token |\n|-|-|\n| ann | @ |\n", 1),
        ("| Name | Use | Value |\n|-|-|-|\n| <code>API_KEY</code> | CORP\\\\| @ |\n", 1),
        ("```csv title=\"a,b.csv\"\nuser,password\nann,@\n```", 1),
        ("| Name | Value |\n|-|-|\n| Password | ChaCha20Poly1305 |\n", 0),
        ("| Use | Algorithm |\n|-|-|\n| Password | PBKDF2WithHmacSHA256 |\n", 0),
        ("| Token | Use |\n|-|-|\n| `color-background-primary-500` | Buttons |\n", 0),
    ] {
        let text = format!("Text.\n\nMore.\n{}", table.replace('@', &secret));
        assert_eq!(find(text.as_bytes()).len(), count, "{table}");
    }
}

#[test]
fn prose_and_code_are_no_table_whatever_their_first_line_ends_with() {
    let rest = "\n\nLoad it first:\n\n```python\nmodel = load(\n    \"@\",\n    a, @\n)\nb = 1\nc = 2\n```\n";
    for first in [
        "### 1. Authentication vs Authorization",
        "**Authorization (AuthZ)**: What can you do?",
        "# Title\n\nSign in, and get a token",
        "from auth import get_token",
    ] {
        assert_eq!(found_in_table(&[first, rest].concat()), [""; 0], "{first}");
    }
}

#[test]
fn other_columns_and_placeholders_pass() {
    for table in [
        "id,password\n@,YOUR_PASSWORD\n@,\n",
        "key,password_hash,next_page_token,public_key\n@,@,@,@\n",
        "token,count\nthe,12\n",
        "name,value\npassword,YOUR_PASSWORD\npublic_key,@\ncommit,@\n",
        "---\npassword\n@\n",
    ] {
        assert_eq!(found_in_table(table), [""; 0], "{table:?}");
    }
}
