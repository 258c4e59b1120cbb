"""What would tell how a label's examples were gathered, and not what they are.

The held-out folds share such a leak, so the model would be sure, and wrong about all new mail.
"""
