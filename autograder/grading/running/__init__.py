"""From one notebook to its verdicts, with the learner's code in a confined process."""
