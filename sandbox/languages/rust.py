"""Rust."""

from sandbox.languages.language import Crashes, Language

RUST = Language(
    name="rust",
    title="Rust",
    suffixes=(".rs",),
    package="rustc",
    version_command=("rustc", "--version"),
    echo_program=(
        'fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); print!("{}", s); }'
    ),
    compile_command=(
        "rustc",
        "--edition=2021",
        "-O",
        "-Awarnings",
        "--cfg=ONLINE_JUDGE",
        "-oprogram",
        "{source}",
    ),
    aliases=("rs",),
    sign=r"\bfn\s+main\s*\(\s*\)",
    crashes=Crashes(
        uncaught=r"(?<=panicked at ).*\n?.*",
        cpu_request="target",  # as in #[target_feature(enable = "avx2")]
    ),
)
