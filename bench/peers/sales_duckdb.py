"""The same as sales_pandas.py. DuckDB has no multiple regression, so it sums the cross-products."""

import json
import sys

import duckdb
import numpy as np

TERMS = ["1", "quantity", "unit_price", "discount", "revenue"]

duckdb.read_csv(sys.argv[1]).select("region", *TERMS[1:]).create("sales")
groups = duckdb.sql("select region, count(*), sum(revenue), avg(revenue) from sales group by region").fetchall()
products = ", ".join(f"sum({a} * {b})" for a in TERMS for b in TERMS)
sums = duckdb.sql(f"select {products} from sales where discount is not null").fetchone()

cross = np.array(sums, dtype=float).reshape(len(TERMS), len(TERMS))
xx, xy, yy, n = cross[:-1, :-1], cross[:-1, -1], cross[-1, -1], cross[0, 0]
estimates = np.linalg.solve(xx, xy)
residual = yy - estimates @ xy

result = {
    "groups": {region: {"orders": orders, "total": total, "mean": mean} for region, orders, total, mean in groups},
    "n": n,
    "estimates": estimates.tolist(),
    "errors": np.sqrt(np.diag(np.linalg.inv(xx)) * residual / (n - len(xx))).tolist(),
    "r_squared": 1 - residual / (yy - xy[0] ** 2 / n),
}
print(json.dumps(result))
