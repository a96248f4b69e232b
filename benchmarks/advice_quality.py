"""Score a model's advice on the groups of real sites in ../shared/sites, through `webdir advise --exchange`.

    .venv/bin/python benchmarks/advice_quality.py DIR [GROUP...] [--questions]

It crawls each group into DIR once, and prints the prompts that have no reply. Have a model that sees nothing else write
NAME.reply.txt for each NAME.prompt.txt, and run it again. When no prompt is left, it prints the scores.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

from quality import FURTHER_GROUPS, SHARED, WEBDIR, crawl_group, print_table, run, score

QUESTION_GROUPS = ("conferences", "courses", "ja-events", "labs")
FIGURES = ("topic_f1", "stray", "names", "parents")


def arguments_for(folder: Path, with_questions: bool) -> list[str | Path]:
    questions = ["--questions", SHARED / "sites" / folder.name / "questions.toml"] if with_questions else []
    return [folder / "crawl.sqlite", "--advice", folder / "advice.toml", "--output", folder / "advised", *questions]


def unanswered(folder: Path, with_questions: bool) -> list[Path]:
    """The answers do not depend on the advised folders, so with questions only their prompts need a reply."""
    if not (folder / "site").exists():
        crawl_group(folder.name, folder)
    command = [WEBDIR, "advise", *arguments_for(folder, with_questions), "--exchange", folder / "exchange"]
    # A site whose replies are all refused ends it with status 1, and is scored as it then stands.
    subprocess.run(command, stdout=subprocess.DEVNULL)
    prompts = sorted(folder.glob(f"exchange/{'answers-' if with_questions else ''}*.prompt.txt"))
    return [path for path in prompts if not path.with_name(path.name.replace(".prompt.", ".reply.")).exists()]


def folder_scores(folders: list[Path]) -> list[dict[str, object]]:
    rows = []
    for folder in folders:
        figures = score(folder.name, json.loads((folder / "advised/directory.json").read_bytes()))
        rows.append({"group": folder.name} | {name: figures[name] for name in FIGURES})
    return [*rows, {"group": "mean"} | {name: mean(row[name] for row in rows) for name in FIGURES}]


def answer_scores(folders: list[Path]) -> list[dict[str, object]]:
    rows = []
    for folder in folders:
        scorer = [SHARED / "tools/score_answers.py", SHARED / "sites" / folder.name, folder / "advised/answers.json"]
        counts = json.loads(subprocess.check_output([sys.executable, *scorer]))
        cells = {name: counts[f"typed_{name}"] + counts[f"text_{name}"] for name in ("stated", "given", "right")}
        rows.append({"group": folder.name} | cells)
    rows.append({"group": "all"} | {name: sum(row[name] for row in rows) for name in ("stated", "given", "right")})
    for row in rows:
        row |= {"precision": row["right"] / max(row["given"], 1), "recall": row["right"] / row["stated"]}
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("groups", nargs="*", metavar="GROUP")
    parser.add_argument("--questions", action="store_true", help="score the answers, and not the folders")
    arguments = parser.parse_args()
    groups = arguments.groups or (QUESTION_GROUPS if arguments.questions else FURTHER_GROUPS)
    folders = [arguments.folder / group for group in groups]

    prompts = [path for folder in folders for path in unanswered(folder, arguments.questions)]
    if prompts:
        print(*prompts, sep="\n")
        return
    for folder in folders:
        run([WEBDIR, "build", *arguments_for(folder, arguments.questions)])
    print_table(answer_scores(folders) if arguments.questions else folder_scores(folders))


if __name__ == "__main__":
    main()
