"""A real Apache Kafka broker with default limits: one KRaft node on loopback."""

import shutil
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, contextmanager

from confluent_kafka import OFFSET_END, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource, NewPartitions, NewTopic

from scripts.fetch_kafka import JARS

MISSING = None if JARS.exists() and shutil.which("java") else "needs Java, and python scripts/fetch_kafka.py"
USER, PASSWORD = "station", "s3cret-of-the-site"


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Broker:
    """`address` is open to all, and `secure_address` wants the password."""

    def __init__(self, folder, *, quick_start=True):
        plain, secure, controller = (f"127.0.0.1:{port}" for port in free_ports(3))
        self.address, self.secure_address = plain, secure
        self._log, self._properties = folder / "broker.log", folder / "broker.properties"
        self._properties.write_text(f"""
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@{controller}
            controller.listener.names=CONTROLLER
            listeners=PLAINTEXT://{plain},SASL_PLAINTEXT://{secure},CONTROLLER://{controller}
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
            sasl.enabled.mechanisms=PLAIN
            listener.name.sasl_plaintext.plain.sasl.jaas.config=\
                org.apache.kafka.common.security.plain.PlainLoginModule required user_{USER}="{PASSWORD}";
            log.dirs={(folder / "data").as_posix()}
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            log.cleaner.dedupe.buffer.size=2097152
            log.retention.ms=-1
            broker.heartbeat.interval.ms=500
            broker.session.timeout.ms=4000
        """)
        quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] if quick_start else []
        self._java = ["java", "-Xmx512m", "-XX:-UsePerfData", *quick, "-cp", str(JARS / "*")]
        tool = [*self._java, "kafka.tools.StorageTool", "format", "-t", "heatTestClusterId00000", "-c"]
        done = subprocess.run([*tool, self._properties], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        self._process = None

    def start(self):
        with self._log.open("ab") as log:
            self._process = subprocess.Popen([*self._java, "kafka.Kafka", self._properties], stdout=log, stderr=log)
        self.admin = AdminClient({"bootstrap.servers": self.address, "log_level": 0, "reconnect.backoff.max.ms": 200})
        deadline = time.monotonic() + 240
        while True:
            assert self._process.poll() is None and time.monotonic() < deadline, self._log.read_text()
            try:
                if self.admin.list_topics(timeout=1).brokers:
                    return
            except KafkaException:
                time.sleep(0.1)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def new_topic(self, partition_count=1, config=None):
        """Its address."""
        name = f"exercise-{uuid.uuid4().hex[:8]}"
        self.admin.create_topics([NewTopic(name, partition_count, config=config or {})])[name].result()
        return f"kafka://{self.address}/{name}"

    def reset(self, address, setting):
        """Gives a topic's setting its default again."""
        change = ConfigEntry(setting, None, incremental_operation=AlterConfigOpType.DELETE)
        topic = ConfigResource("topic", address.rpartition("/")[2], incremental_configs=[change])
        self.admin.incremental_alter_configs([topic])[topic].result()

    def remake(self, address):
        """Deletes a topic, and makes another of its name."""
        name = address.rpartition("/")[2]
        self.admin.delete_topics([name])[name].result()
        self.admin.create_topics([NewTopic(name, 1)])[name].result()

    def expire(self, address):
        """Takes all messages from the first partition, as its retention would."""
        ends = self.admin.delete_records([TopicPartition(address.rpartition("/")[2], 0, OFFSET_END)])
        return next(iter(ends.values())).result().low_watermark

    def grow(self, address, partition_count):
        name = address.rpartition("/")[2]
        self.admin.create_partitions([NewPartitions(name, partition_count)])[name].result()


@contextmanager
def running_broker(folder, **options):
    broker = Broker(folder, **options)
    try:
        broker.start()
        yield broker
    finally:
        broker.kill()
        shutil.rmtree(folder / "data", ignore_errors=True)
