use super::{Desk, patch};

const CUE: &str = "2d/爆発 é";
const PARAM: &str = "say \"hi\" \\ ??/ */ ${x} `é`\n\u{202e}\u{2028}💥1";

/// A bank with a keyword, a leading digit, and text that would end a string or a comment.
fn desk() -> Desk {
    let (desk, noise) = (Desk::new(), patch(r#""out": Noise()"#));
    desk.write("bank/self.ron", &noise);
    let names = format!(r#"params: {{{PARAM:?}: (choices: ["class"])}}, triggers: ["fn"], nodes:"#);
    desk.write(&format!("bank/{CUE}.ron"), &noise.replace("nodes:", &names));
    desk
}

#[test]
fn constants_compile_and_hold_the_names_exactly() {
    let desk = desk();
    let param = "2D_BAO_FA_E_SAY_HI_X_E_BOOM_1";
    let names = [
        "CUE_SELF",
        "CUE_2D_BAO_FA_E",
        &format!("PARAM_{param}"),
        &format!("CHOICE_{param}_CLASS"),
        "TRIGGER_2D_BAO_FA_E_FN",
    ];
    let expected = ["self", CUE, PARAM, "class", "fn"].concat();
    for extension in ["rs", "h", "ts"] {
        desk.ok(&format!("patchcue ids bank -o ids.{extension}"));
        assert!(desk.read(&format!("ids.{extension}")).is_ascii());
    }
    desk.write(
        "main.rs",
        &format!("include!(\"ids.rs\");\nfn main() {{ print!(\"{{}}\", [{}].concat()) }}", names.join(", ")),
    );
    let joined = names.map(|name| format!("PATCHCUE_{name}")).join(" ");
    desk.write("main.c", &format!("#include <stdio.h>\n#include \"ids.h\"\nint main(void) {{ return fputs({joined}, stdout) < 0; }}\n"));
    for build in ["rustc -D warnings main.rs -o main", "cc -std=c89 -Wall -Werror -pedantic main.c -o main"] {
        desk.ok(build);
        assert_eq!(
            desk.ok(&shlex::try_quote(desk.path("main").to_str().unwrap()).unwrap()).out,
            expected,
            "{build}"
        );
    }
    let module = String::from_utf8(desk.read("ids.ts")).unwrap();
    desk.write("main.mjs", &format!("{module}process.stdout.write({});", names.join(" + ")));
    assert_eq!(desk.ok("node main.mjs").out, expected);

    let csharp = desk.ok("patchcue ids bank --language csharp").out;
    let gdscript = desk.ok("patchcue ids bank --language gdscript").out;
    assert!(csharp.contains(r#"public const string Cue2dBaoFaE = "2d/\u7206\u767a \u00e9";"#), "{csharp}");
    assert!(gdscript.contains(r#"const CUE_SELF := "self""#), "{gdscript}");
}

#[test]
fn a_stale_file_fails_the_check_and_a_collision_names_both() {
    let desk = desk();
    desk.ok("patchcue ids bank -o ids.gd");
    desk.ok("patchcue ids bank -o ids.gd --check");
    desk.write("bank/ui/ok.ron", &patch(r#""out": Noise()"#));
    desk.fails("patchcue ids bank -o ids.gd --check", 1, "out of date");
    let before = desk.read("ids.gd");
    desk.write("bank/ui-ok.ron", &patch(r#""out": Noise()"#));
    desk.fails(
        "patchcue ids bank -o ids.gd",
        1,
        r#"the cue "ui-ok" and the cue "ui/ok" would both be `CUE_UI_OK`"#,
    );
    assert_eq!(desk.read("ids.gd"), before);
    desk.fails("patchcue ids bank -o ids.txt", 2, "--language");
}
