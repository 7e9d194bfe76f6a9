"""Kill the daemon many times in ingest, publishing, compaction and migration, in a scratch home.

Usage: soak.py [--kills 200] [--seed 1]. It fails at the first thing that is lost or doubled.
"""

import argparse
import sys
import tempfile
from contextlib import closing
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPOSITORY / "tests"))

from faults.crashes import PHASES, Crashes  # noqa: E402
from faults.scratch import move_in  # noqa: E402
from world import World  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(World(move_in(Path(folder)))) as world:
        crashes = Crashes(world, options.seed)
        for number in range(options.kills):
            phase = PHASES[number % len(PHASES)]
            crashes.kill_during(phase)
            print(f"{number + 1}: killed in {phase}", flush=True)
        crashes.check_recovery()
        rebuilds = world.paths.log.read_text().count("Rebuilding the index")
    print(
        f"{options.kills} kills; all {len(crashes.said)} turns are there once, and all"
        f" {len(crashes.acknowledged)} acknowledged memories. Index rebuilds: {rebuilds}."
        f" Kills known to have cut their phase short: {dict(crashes.interrupted)}."
    )


if __name__ == "__main__":
    main()
