"""Fetches an Apache Kafka broker with Maven, for the tests and the benchmark. It needs Java 17 or later."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = "4.1.0"
JARS = Path(__file__).resolve().parents[1] / "target" / "kafka"

_PROJECT = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>heat</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>{VERSION}</version>
    </dependency>
  </dependencies>
</project>"""


def main() -> None:
    if (JARS / f"kafka_2.13-{VERSION}.jar").exists():
        return
    maven = shutil.which("mvn") or sys.exit("fetch_kafka.py: Maven is needed, but mvn is not on the PATH")
    JARS.parent.mkdir(exist_ok=True)
    # The jars move into place together, so that a fetch that was interrupted is never taken for a whole one.
    with tempfile.TemporaryDirectory(dir=JARS.parent) as folder:
        Path(folder, "pom.xml").write_text(_PROJECT)
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        if status := subprocess.call([maven, "--batch-mode", "--quiet", *goal], cwd=folder):
            sys.exit(status)
        shutil.rmtree(JARS, ignore_errors=True)
        Path(folder, "jars").rename(JARS)


if __name__ == "__main__":
    main()
