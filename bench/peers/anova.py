"""What Heddle's rules plan for "Does body mass differ by species?"."""

import json
import sys
from itertools import combinations

import pandas as pd
from scipy import stats

# statsmodels.api would import far more than this needs.
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multicomp import pairwise_tukeyhsd

data = pd.read_csv(sys.argv[1]).dropna(subset=["body_mass_g", "species"])
masses = data.groupby("species")["body_mass_g"]
fit = OLS.from_formula("body_mass_g ~ species", data).fit()
effect = anova_lm(fit, typ=2).loc["species"]
tukey = pairwise_tukeyhsd(data["body_mass_g"], data["species"])
levene = stats.levene(*(group for _, group in masses))

pairs = zip(combinations(tukey.groupsunique, 2), tukey.meandiffs, tukey.confint, tukey.pvalues)
result = {
    "f": effect["F"],
    "p": effect["PR(>F)"],
    "groups": masses.agg(n="count", mean="mean", sd="std").to_dict("index"),
    "tukey": {
        "species": {
            f"{second}-{first}": {"diff": diff, "ci_low": low, "ci_high": high, "p": p}
            for (first, second), diff, (low, high), p in pairs
        }
    },
    "levene_f": levene.statistic,
    "levene_p": levene.pvalue,
    "shapiro_resid_w": stats.shapiro(fit.resid).statistic,
}
print(json.dumps(result))
