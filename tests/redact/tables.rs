use toolweir::redact::Redactor;

use crate::{masked, random, streamed};

/// Each `§` is a password. Those go, and all else stays.
fn assert_only_passwords_go(form: &str) {
    let mut text = form.to_owned();
    for seed in 0..form.matches('§').count() {
        text = text.replacen('§', &format!("Kv8{}", random(7, seed as u64)), 1);
    }
    let expected = form.replace('§', "[REDACTED:password]");
    assert_eq!(masked(&text), expected);
    assert_eq!(streamed(&Redactor::default(), &text, 5), expected);
}

#[test]
fn no_odd_row_unmasks_the_rest_of_a_column() {
    for odd in [
        "",
        "\n",
        ",,,",
        "site,ann",
        "site,ann\0,§,",
        "site,ann,§",
        "site,ann,§,a,b",
        "# contractors",
        "Second floor",
        "site,ann,§,\"on file\nask the desk, twice\"",
        "\"two\n\nlines\",ann,§,",
        "\"the \"\"old\"\" site, east\",ann,§,",
        "site,\"ann,§,",
        "name,username,password,note",
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let form = format!("name,username,password,note\nshop,bo,§,\n{odd}\nmail,cy,§,x\nwiki,di,\"§\",\n");
            if end == "\r" {
                assert!(!masked(&form.replace('§', "Kv8heronsky").replace('\n', end)).contains("heronsky"), "{odd}");
            } else {
                assert_only_passwords_go(&form.replace('\n', end));
            }
        }
    }
}

#[test]
fn a_heading_may_be_written_as_people_write_it() {
    for form in [
        "\u{feff}password,user\n§,ann\n§,bo\n",
        "société,user/email,password,2FA?\nsite,ann,§,y\n",
        "name, password, role\nann, §, admin\nbo, §, guest\n",
        "Export,,\n\nUser,Password (initial),E-mail\nann,§,a@example.com\n",
        "Account,,Login\nuser,password,joined\nann,§,2024\n",
        "sep=;\nHost;Kennwort;Notiz\nsrv;§;Keller\n",
        "id\tname\tpassword\n1\tann\t§\n2\t\t§\n",
        "\"user\",\"password\"\n\"ann\",\"§\"\n",
        "  user    password\n0  ann  §\n1   bo  §\n",
        "INSERT INTO t (name, password) VALUES\n('ann', '§'),\n('b''o', '§');\n",
    ] {
        assert_only_passwords_go(form);
    }
}
