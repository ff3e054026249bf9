"""What the pattern of responses gives away: miskeys, unscored option numbers, and running out of time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.reading.column import Mask
from difcore.responses import NOT_PRESENTED, NOT_REACHED, OMITTED, Choices, Grouping

_SAMPLE_CELLS = 400_000
_FEWEST_TO_TELL = 20  # a smaller group may all omit a hard item


def sample(matrix: NDArray[Any], size: int = _SAMPLE_CELLS) -> NDArray[Any]:
    """Evenly spaced examinees, enough to judge a correlation by."""
    wanted = max(2_000, size // len(matrix))
    return matrix[:, :: max(1, matrix.shape[1] // wanted)]


def _centred(matrix: NDArray[Any], answered: Mask) -> NDArray[np.float64]:
    kept = np.where(answered, matrix, 0.0)
    means = kept.sum(axis=1, keepdims=True) / np.maximum(answered.sum(axis=1, keepdims=True), 1)
    return np.where(answered, kept - means, 0.0)


def _correlations(values: NDArray[Any], scores: NDArray[Any]) -> NDArray[np.float64]:
    """Each row of `values` against the score on the other items, among those who answered that item."""
    answered = scores >= 0
    own, points = _centred(values, answered), _centred(scores, answered)
    rest = _centred(points.sum(axis=0) - points, answered)
    spread = np.sqrt((own**2).sum(axis=1) * (rest**2).sum(axis=1))
    return np.asarray((own * rest).sum(axis=1) / np.maximum(spread, 1e-6))


def miskeys(items: Sequence[str], scores: NDArray[np.int8], choices: Choices) -> list[Note]:
    scores, chosen = sample(scores), sample(choices.codes)
    correlations = _correlations(scores, scores)
    if wrong := [items[at] for at in _out_of_order(scores, chosen, correlations)]:
        return [Note("key_out_of_order", items=wrong)]
    points = np.maximum(scores, 0)
    notes = []
    for at in np.flatnonzero((correlations < -1e-9) & ((chosen >= 0).sum(axis=1) >= 30)).tolist():
        best = choices.options[at][_best_option(chosen[at], points.sum(axis=0) - points[at])]
        secrets = {"key": choices.keys[at], "strong": "" if best in choices.keys[at] else best}
        notes.append(Note("miskeyed", items=[items[at]], correlation=float(correlations[at]), **secrets))
    return notes


def _out_of_order(
    scores: NDArray[np.int8], chosen: NDArray[np.int8], correlations: NDArray[np.float64]
) -> list[int]:
    """The items in which a key that makes a clearly more consistent test differs, if they are many."""
    rows = np.flatnonzero((chosen >= 0).sum(axis=1) >= 100)
    many = max(4, len(rows) / 3)
    if np.count_nonzero(correlations[rows] < 0.1) < many:
        return []
    keyed = _likeliest_scoring(chosen[rows], np.arange(len(rows)))
    differing = rows[((keyed > 0) & (scores[rows] == 0)).any(axis=1)]
    gain = _correlations(keyed, keyed).mean() - correlations[rows].mean()
    clear = len(differing) >= many and gain > max(0.05, 2 / np.sqrt(scores.shape[1]))
    return list(differing.tolist()) if clear else []


def _best_option(chosen: NDArray[np.int8], rest: NDArray[Any]) -> int:
    """The option that most sets apart those with high scores on the other items."""
    answered = chosen >= 0
    lead = rest[answered] - rest[answered].sum() / max(answered.sum(), 1)
    return int(np.bincount(chosen[answered], lead, minlength=1).argmax())


def _likeliest_scoring(scores: NDArray[np.int8], rows: NDArray[np.intp]) -> NDArray[np.int8]:
    """Scores these items as right or wrong: first by the most popular option, then by the best."""
    keyed = scores.copy()
    keys = [int(np.bincount(own[own >= 0], minlength=1).argmax()) for own in scores[rows]]
    for _ in range(3):
        keyed[rows] = np.where(scores[rows] < 0, scores[rows], scores[rows] == np.array(keys)[:, None])
        points = np.maximum(keyed, 0)
        total = points.sum(axis=0)
        keys = [_best_option(scores[row], total - points[row]) for row in rows]
    return keyed


def unlike_scores(items: Sequence[str], scores: NDArray[np.int8], highest: Sequence[int]) -> dict[str, Note]:
    """Doubts about columns that are a total, or option numbers. `highest` is each one's top value."""
    several = np.array(highest) >= 3
    if not several.any() or len(items) < 3:
        return {}
    scores = sample(scores)
    points, widest = np.maximum(scores, 0), int(np.argmax(highest))
    others = points.sum(axis=0) - points[widest]
    if scores.shape[1] >= 30 and np.ptp(others) and not np.ptp(others - points[widest]):
        return {items[widest]: Note("sum_of_items", item=items[widest])}

    as_scores = _correlations(scores, scores)[several]
    margin = 2 / np.sqrt(np.maximum((scores[several] >= 0).sum(axis=1), 1))
    if 3 * np.count_nonzero(as_scores + margin < 0.2) < several.sum():
        return {}
    # Options hang together better under the likeliest key. Ratings don't.
    keyed = _likeliest_scoring(scores, np.flatnonzero(several))
    if _correlations(keyed, keyed)[several].mean() < as_scores.mean() + max(0.03, margin.mean() / 2):
        return {}
    names = [name for name, doubted in zip(items, several, strict=True) if doubted]
    return dict.fromkeys(names, Note("unlike_scores", items=names))


def stray_ends(
    items: Sequence[str], scores: NDArray[np.int8], lowest: Sequence[int], highest: Sequence[int]
) -> dict[str, Note]:
    """Doubts about a rare top or bottom value that breaks the order of the others, as a code would. Items
    that end in the same value are judged together, since each has few such responses."""
    several = np.flatnonzero(np.array(highest) - lowest >= 2).tolist()
    if not several or len(items) < 3:
        return {}
    scores = sample(scores)
    points = _centred(scores, scores >= 0)
    total = points.sum(axis=0)
    evidence = defaultdict(list)
    for at in several:
        answered = scores[at] >= 0
        own, rest = scores[at, answered], (total - points[at])[answered]
        counts = np.bincount(own)
        if len(seen := np.flatnonzero(counts)) < 3 or rest.std() < 1e-6:
            continue
        means = np.bincount(own, (rest - rest.mean()) / rest.std()) / np.maximum(counts, 1)
        for end, beside, sign in ((seen[-1], seen[-2], 1), (seen[0], seen[1], -1)):
            if counts[end] < 0.15 * len(own) and sign * means[beside] > 0:
                weight = 1 / (1 / counts[end] + 1 / counts[beside])
                step = sign * (means[end] - means[beside])
                evidence[int(end) + lowest[at], sign].append((items[at], weight, step))
    doubts: dict[str, Note] = {}
    for (value, sign), found in evidence.items():
        names, weights, steps = zip(*found, strict=True)
        # In standard errors, and in SDs of the score on the other items.
        step = np.average(steps, weights=weights)
        if step * np.sqrt(sum(weights)) < -4 and step < -0.15:
            way = "lower" if sign > 0 else "higher"
            doubt = Note("stray_end", value=value, items=names, way=way, beside=value - sign)
            doubts |= dict.fromkeys(names, doubt)
    return doubts


def twins(items: Sequence[str], scores: NDArray[np.int8]) -> list[Note]:
    """Notes the items that everyone answered alike, where that is more than chance."""
    alike = defaultdict(list)
    for at, row in enumerate(sample(scores)):
        if len(row) >= 50 and min(np.count_nonzero(row == 0), np.count_nonzero(row > 0)) >= 10:
            alike[row.tobytes()].append(at)
    same = [rows for rows in alike.values() if len(rows) > 1 and (scores[rows] == scores[rows[0]]).all()]
    return [Note("identical_items", items=[items[at] for at in rows]) for rows in same]


def never_given(
    items: Sequence[str], scores: NDArray[np.int8], groupings: Mapping[str, Grouping]
) -> list[Note]:
    """Marks an item as not presented to a group in which no one has a response to it."""
    notes = []
    for name, grouping in groupings.items():
        for code, label in enumerate(grouping.labels):
            members = np.flatnonzero(grouping.codes == code)
            first = scores[:, members[:200]]  # these rule out nearly every item
            likely = np.flatnonzero((first < 0).all(axis=1) & (first != NOT_PRESENTED).any(axis=1))
            unseen = [at for at in likely.tolist() if (scores[at, members] < 0).all()]
            if unseen and len(members) >= _FEWEST_TO_TELL:
                scores[np.array(unseen)[:, None], members] = NOT_PRESENTED
                notes.append(
                    Note("never_given", column=name, group=label, items=[items[at] for at in unseen])
                )
    return notes


def trailing_omits(scores: NDArray[np.int8], order: Sequence[int], *, mark: bool) -> Mask:
    """Who gave no response to the last item or items that they were presented. With `mark`, those
    omits become not reached."""
    unanswered = np.ones(scores.shape[1], bool)
    stopped = np.zeros(scores.shape[1], bool)
    for row in (scores[at] for at in reversed(order)):
        unanswered &= row < 0
        if not unanswered.any():
            break
        trailing = unanswered & (row != NOT_PRESENTED)
        stopped |= trailing
        if mark:
            row[trailing & (row == OMITTED)] = NOT_REACHED
    return stopped


def uneven_time(stopped: Mask, groupings: Mapping[str, Grouping], *, scored_wrong: bool) -> list[Note]:
    """A note for each group column in which one group clearly stops early more often than another."""
    notes = []
    for name, grouping in groupings.items():
        sizes = np.array(list(grouping.sizes.values()))
        large = np.flatnonzero(sizes >= 30)
        if len(large) < 2:
            continue
        shares = np.bincount(grouping.codes + 1, stopped, len(sizes) + 1)[1:] / sizes
        most, least = large[shares[large].argmax()], large[shares[large].argmin()]
        error = np.sqrt(sum(shares[at] * (1 - shares[at]) / sizes[at] for at in (most, least)))
        if shares[most] - shares[least] > max(0.05, 3 * error):
            slower = {"group": grouping.labels[most], "share": float(shares[most])}
            faster = {"other": grouping.labels[least], "other_share": float(shares[least])}
            notes.append(Note("out_of_time", column=name, scored_wrong=scored_wrong, **slower, **faster))
    return notes
