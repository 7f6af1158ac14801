"""Capture inside another program: the recorder runs on a thread, and the program steers it and adds events."""

import time
from concurrent.futures import ThreadPoolExecutor

import heat_engine as heat
from heat_engine import schema

settings = heat.Settings(capture_interval_ms=50, station="lesson-room")
source = heat.SyntheticSource(40, settings, real_time=True)  # Or heat.source("dis://0.0.0.0:3000", settings).
recorder = heat.Recorder(source, [heat.output("lesson.mcap", overwrite=True)], settings)

with ThreadPoolExecutor(1) as pool:
    running = pool.submit(recorder.run)
    try:
        for step in ("Briefing", "First pass", "Second pass"):
            time.sleep(0.5)  # The program's own work goes here.
            recorder.emit(heat.Event(schema.TRACKING_EVENT_TYPE_BOOKMARKED, "", schema.BookmarkEvent(label=step)))
    finally:
        recorder.finish()
    print("lost:", running.result().losses or "nothing")  # This raises whatever ended the run.

recording = heat.open("lesson.mcap")
for event in recording.events():
    if event.verb == "BOOKMARKED":
        print(f"{(event.time_ns - recording.start_time_ns) / 1e9:4.1f} s  {event.payload.label}")
