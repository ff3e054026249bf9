"""Reviews to put in front of the pages."""

from difcore.reading.recipe import Recipe
from difcore.stats.plan import Plan, pair_groups
from pages.review.model import Review, Test
from tests.simulated import read


def review_of(data, group="group", reference="R", items="Q*", names=None, bundles=None, **recipe):
    responses = read(data, Recipe(items=items, group=(group,), **recipe))
    plan = Plan(pair_groups(responses, group, reference), bundles=bundles or {})
    test = Test.of("Test", responses, plan, "responses.csv")
    return Review("Review", (test,), recorder="Chair").with_test(test.id, group_names={group: names or {}})
