"""cerca's stems against Snowball's, on the project's own words and on every ending that a rule names."""

import json
import re
import subprocess
import unicodedata
from pathlib import Path

import pytest
import snowballstemmer
from harness import BINARY, ROOT

NAMES = {"es": "spanish", "en": "english", "pt": "portuguese"}


def folded(word):
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def written_words(code):
    catalog = json.loads((ROOT / "presets/catalog.es.json").read_text())["catalog"]
    texts = [" ".join(entry["synonyms"] if code == "es" else entry["translations"][code]) for entry in catalog]
    pages = {"es": ["README.es.md", "tests/phrases/*.tsv"], "en": ["docs/*.md", "presets/catalog.en.json"], "pt": []}
    texts += [file.read_text() for pattern in pages[code] for file in ROOT.glob(pattern)]
    return sorted(set(re.findall(r"[a-záéíóúüñàâãêôõç]+", " ".join(texts).lower())))


def disagreements(code, language, words):
    """Accents are folded before a word is stemmed, so its stem may be Snowball's for either spelling."""
    snowball = snowballstemmer.stemmer(NAMES[code])
    irregular = set(" ".join(language["irregular"].values()).split())
    words = [word for word in words if folded(word) not in irregular]
    command = [Path(BINARY).with_name("cerca_stems"), code]
    stems = subprocess.check_output(command, input=folded(" ".join(words)), text=True).split()

    def references(word):
        found = {folded(snowball.stemWord(spelling)) for spelling in (word, folded(word))}
        # Without its accent, the last "i" of "perdí" or "rompió" cannot be told from that of "limpia".
        return {re.sub("(?<=....)i$", "", stem) for stem in found} if code == "es" else found

    return {word: stem for word, stem in zip(words, stems, strict=True) if stem not in references(word)}


@pytest.mark.parametrize("code", NAMES)
def test_stems_agree_with_snowball(code):
    language = json.loads((ROOT / f"src/words/languages/{code}.json").read_text())
    words = written_words(code)
    assert len(words) > 600
    assert disagreements(code, language, words) == {}


def test_english_endings_agree_after_any_word():
    language = json.loads((ROOT / "src/words/languages/en.json").read_text())
    rules = [rule for step in language["stemmer"]["steps"].values() for rule in step["rules"]]
    endings = {ending.lower() for rule in rules for ending in rule.get("endings", "").split()}
    assert disagreements("en", language, [word + end for word in written_words("en")[::10] for end in endings]) == {}
