"""The file formats of Canvas, Moodle, Blackboard and Brightspace, as docs/lms.md describes."""
