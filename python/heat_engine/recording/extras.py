"""The optional libraries that reading can use."""

from heat_engine.errors import HeatError


def require_arrow() -> None:
    try:
        import pyarrow  # noqa: F401
    except ImportError:
        raise HeatError('Arrow tables and Parquet need pyarrow: pip install "heat-engine[parquet]"') from None
