"""Races poolpack against Python's tools on one thread, and prints a table in Markdown."""

import argparse
import re
from statistics import median
from timeit import timeit

import numpy as np
from jobs import Call, Job, every_job

import poolpack

TURN_SECONDS = 0.02


def race(calls: list[Call], rounds: int) -> list[float]:
    """The median seconds of each call. They take turns, so that noise hits them alike."""
    repeats = [max(int(TURN_SECONDS / timeit(call, number=1)), 1) for call in calls]
    turns = [
        [timeit(call, number=count) / count for call, count in zip(calls, repeats, strict=True)]
        for _ in range(rounds)
    ]
    return [median(times) for times in zip(*turns, strict=True)]


def shown(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"


def row(job: Job, rounds: int) -> str:
    expected = np.asarray(job.ours()).copy()
    for name, peer in job.peers.items():
        np.testing.assert_allclose(
            peer(), expected, rtol=0, atol=job.tolerance, err_msg=f"{job.name}: {name}"
        )
    ours, *theirs = race([job.ours, *job.peers.values()], rounds)
    leads = sorted(zip((seconds / ours for seconds in theirs), job.peers, strict=True))
    goal = f"{job.goal:g}{'' if leads[0][0] >= job.goal else ', missed'}" if job.goal else ""
    over = "; ".join(f"{lead:.2f} over {name}" for lead, name in leads)
    return f"| {job.name} | {shown(ours)} | {over} | {goal} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="runs only the jobs that match")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    print(
        f"Backend: {poolpack.backend()}\n\n| Job | Time | Lead | Goal |\n| --- | --- | --- | --- |"
    )
    for job in every_job():
        if re.search(options.pattern, job.name):
            print(row(job, options.rounds), flush=True)


if __name__ == "__main__":
    main()
