"""Rebuilds the starter model from the bundled mail corpus: `make starter`."""

from pathlib import Path

import rotext

STARTER = Path(__file__).with_name("starter.rotext")

if __name__ == "__main__":
    STARTER.unlink(missing_ok=True)
    rotext.Classifier.train("mail").scoring_only().save(STARTER)
    STARTER.chmod(0o644)
