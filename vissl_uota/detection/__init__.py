"""Transfer to detection, segmentation and keypoints, with detectron2. VISSL is not involved."""
