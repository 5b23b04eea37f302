import os

from hypothesis import settings

os.environ["PIM_LOOPBACK_ONLY"] = "1"
os.environ["PIM_ENCODER"] = "none"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
