"""Each weapon's record, and how high its shooters were, from a Parquet export. It needs pyarrow and duckdb.

heat demo
python query_with_duckdb.py demo.mcap
"""

import sys
import tempfile

import duckdb

import heat_engine as heat

# An ASOF join finds each shooter's last position before its shot. The same join gives a gated component's state.
QUERY = """
SELECT shooter_side AS side, weapon, count(*) AS shots,
       count(*) FILTER (outcome IN ('HIT', 'KILL')) AS hits,
       round(avg(range))::INT AS range_m, round(avg(altitude))::INT AS altitude_m
FROM read_parquet($folder || '/engagements.parquet') AS shot
ASOF JOIN read_parquet($folder || '/world_position.parquet') AS place
  ON place.station = shot.station AND place.entity_id = shot.shooter_id AND place.time <= shot.fired_time
GROUP BY ALL ORDER BY ALL
"""

with tempfile.TemporaryDirectory() as folder:
    heat.export(heat.open(sys.argv[1]), folder, format="parquet")
    for side, weapon, shots, hits, range_m, altitude_m in duckdb.execute(QUERY, {"folder": folder}).fetchall():
        print(f"{side} {weapon}: {hits} of {shots} hit, at {range_m} m, from an altitude of {altitude_m} m")
