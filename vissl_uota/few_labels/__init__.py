"""Learning from a few labelled images and many unlabelled ones, in their frozen features."""
