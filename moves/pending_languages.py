from moves.table import MODULES, NAMES

MODULES |= {"sandbox.java": "sandbox.languages.java"}

NAMES |= {
    "engine.hints.probing:Inserted": "sandbox.languages.assertion",
    "sandbox.languages:ASAN_OPTIONS": "sandbox.languages.cpp",
    "sandbox.languages:CHECKED_FLAGS": "sandbox.languages.cpp",
    "sandbox.languages:CPP_STANDARDS": "sandbox.languages.cpp",
    "sandbox.languages:PLAIN_FLAGS": "sandbox.languages.cpp",
    "sandbox.languages:UBSAN_OPTIONS": "sandbox.languages.cpp",
}
