"""What leaves a course folder: LMS gradebooks, feedback, handouts and Gradescope autograders."""
