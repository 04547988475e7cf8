"""Revenue by region, and its regression on three columns. Any further arguments are the columns to read."""

import json
import sys

import pandas as pd

# statsmodels.api would import far more than this needs, and a formula would copy the columns again.
from statsmodels.regression.linear_model import OLS
from statsmodels.tools import add_constant

data = pd.read_csv(sys.argv[1], usecols=sys.argv[2:] or None)
groups = data.groupby("region")["revenue"].agg(orders="size", total="sum", mean="mean")
predictors = add_constant(data[["quantity", "unit_price", "discount"]])
fit = OLS(data["revenue"], predictors, missing="drop").fit()

result = {
    "groups": groups.to_dict("index"),
    "n": fit.nobs,
    "estimates": fit.params.tolist(),
    "errors": fit.bse.tolist(),
    "r_squared": fit.rsquared,
}
print(json.dumps(result))
