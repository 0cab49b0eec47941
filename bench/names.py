"""How often a real business is among the first five, when it is sought by part of its name from a kilometre off."""

import json
import math
import os
import random
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from cities import CERCA, WORK, configure, new_store, run, show_row

STRAY_WORDS = ["abajo", "sede", "norte", "dirección", "local", "horario", "esquina", "whatsapp"]


def words_of(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['´’]", "", bare))  # noqa: RUF001


def with_slip(word: str, chance: random.Random) -> str:
    at, letter = chance.randrange(1, len(word) - 1), chance.choice("abcdefghijlmnoprstuv")
    start, rest = word[:at], word[at:]
    return start + chance.choice([letter + rest[1:], letter + rest, rest[1:], rest[1] + rest[0] + rest[2:]])


def fillers() -> set[str]:
    language = json.loads(Path("src/words/languages/es.json").read_text())
    return set(" ".join(language["stop_words"] + language["fillers"]).split())


def answers_to(requests: list[dict[str, Any]], db: Path) -> list[dict[str, Any]]:
    file = WORK / "requests.jsonl"
    file.write_text("".join(json.dumps(request) + "\n" for request in requests))
    return [json.loads(line) for line in run(CERCA, "search", "--batch", file, "--db", db).splitlines()]


def categories_of(trades: list[str], db: Path) -> dict[str, str]:
    """The catalog's name for each trade that it surely has, as a marketplace would use that."""
    answers = answers_to([{"lat": 0, "lon": 0, "q": trade} for trade in trades], db)
    read = [answer["understood"]["trade"] or {"confidence": 0} for answer in answers]
    return {own: each["category"] if each["confidence"] > 0.9 else own for own, each in zip(trades, read, strict=True)}


def ways_to_seek(words: list[str], uses: Counter[str], chance: random.Random) -> dict[str, str]:
    """Each has the name's rarest word. A way is left out where the name is too short for it."""
    at = min(range(len(words)), key=lambda i: (len(words[i]) < 2, uses[words[i]], -len(words[i])))
    rarest, two = words[at], words[max(0, at - 1) :][:2]
    ways = {
        "two words": " ".join(two),
        "the rarest word": rarest,
        "half typed": " ".join([*words[:at], rarest[: max(3, math.ceil(len(rarest) / 2))]]),
        "with a stray word": " ".join([*two, chance.choice(STRAY_WORDS)]),
    }
    longest = max(two, key=len)
    if len(longest) >= 6 and longest.isalpha():
        ways["a slip"] = " ".join(with_slip(word, chance) if word == longest else word for word in two)
    if len(two) == 2:
        ways["run together"] = "".join(two)
    return ways


def bench_names() -> None:
    if "CERCA_BUSINESS_NAMES" not in os.environ:
        print("Set CERCA_BUSINESS_NAMES to a file with a header, and a name, lat, lon and trade on each line, by tabs.")
        return
    lines = Path(os.environ["CERCA_BUSINESS_NAMES"]).read_text().splitlines()[1:]
    rows = [row for row in dict.fromkeys(tuple(line.split("\t")[:4]) for line in lines) if words_of(row[0])]
    db, file = new_store("names"), WORK / "names.jsonl"
    catalog = Path("presets/catalog.es.json").read_text()
    configure(db, catalog)
    categories = categories_of(sorted({row[3] for row in rows if row[3]}), db)
    providers = [
        {
            "id": str(i),
            "name": name,
            "lat": float(lat),
            "lon": float(lon),
            "category": categories.get(trade, "comercio"),
        }
        for i, (name, lat, lon, trade) in enumerate(rows)
    ]
    file.write_text("".join(json.dumps(provider) + "\n" for provider in providers))
    run(CERCA, "import", file, "--db", db)

    # A word such as "taller" is not rare just because these files have few workshops.
    uses = Counter(words_of(catalog)) + Counter(word for row in rows for word in set(words_of(row[0])))
    uses.update(dict.fromkeys(fillers(), len(rows)))
    chance = random.Random(1)
    sought, requests = [], []
    for name, lat, lon, _ in rows:
        for way, typed in ways_to_seek(words_of(name), uses, chance).items():
            bearing = chance.uniform(0, 2 * math.pi)
            north, east = math.cos(bearing), math.sin(bearing) / math.cos(math.radians(float(lat)))
            place = {"lat": float(lat) + north / 111.2, "lon": float(lon) + east / 111.2}
            requests.append(place | {"q": typed, "prefix": way == "half typed", "limit": 5})
            sought.append((way, name))

    tries, found = Counter[str](), Counter[str]()
    for (way, name), answer in zip(sought, answers_to(requests, db), strict=True):
        # Nothing typed tells one branch of a chain from another.
        is_found = any(words_of(result["name"]) == words_of(name) for result in answer["results"])
        tries.update([way, "all"])
        found.update([way, "all"] if is_found else [])
    show_row(f"{len(rows):,} businesses", "searches", "found, %")
    for way in sorted(tries, key=lambda way: way == "all"):
        show_row(way, tries[way], f"{100 * found[way] / tries[way]:.1f}", "≥ 98" if way == "all" else "≥ 95")
