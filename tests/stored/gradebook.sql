BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('a639719135b844d99fbe2b1c4f884301','01_line',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('72488b36d61a4a569540e8be4821e964','predict_line','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('e639c26ed6b34332a53c1aed8fc68bdb','predict_line_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('90c9b62a16b2476e86c9385600ca2e69','extension_value','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('63db1e817d4d409db415dc5d1948f9e0','extension_value_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('dbe7c12324144b3da2bd02dcd47894fd','correlation','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('62089d0bb9d84ed792b964e2dc7a9f6b','correlation_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('3f6002c265ad4974bcecb483d370371f','intercept_formula','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('ecf9fcbbe70849ddb692e1937c7add1d','intercept_formula_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('e270396fde664787a7324b32f08e100b','fit_line','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('6fc8f554407547a4b436da7e564f1759','fit_line_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('cc7402e96e3d4d11b4b3be512cee2cc5','mansion_prediction','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('557587f9eac0468698f323817329b4a9','mansion_prediction_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('19cbb8fad8bf49ff99b7ce7511256ebd','add_intercept','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('1d55edf0920b4d49ac312e7fb712baa0','add_intercept_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
INSERT INTO "base_cell" VALUES('fb6c1ec45d7d460da2a84dc8d69e8517','predict','e4fd3a54a14a4a4f94127f2ef93aba09','SolutionCell');
INSERT INTO "base_cell" VALUES('63c130cbbdf94414a0b12994fc597f68','predict_check','e4fd3a54a14a4a4f94127f2ef93aba09','GradeCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('c5be4fa37d7842af8fbeb47d53aa6ca8','243de558f6134e46b4af0ac8d6489eed','72488b36d61a4a569540e8be4821e964',NULL,NULL);
INSERT INTO "comment" VALUES('038757a9759e4764b36fb76065f513b1','243de558f6134e46b4af0ac8d6489eed','90c9b62a16b2476e86c9385600ca2e69',NULL,NULL);
INSERT INTO "comment" VALUES('62acc6c9bfb5427da491f75c5e191f24','243de558f6134e46b4af0ac8d6489eed','dbe7c12324144b3da2bd02dcd47894fd',NULL,'Half marks for the method.');
INSERT INTO "comment" VALUES('949b478102b24c5dbc893d6986c3a096','243de558f6134e46b4af0ac8d6489eed','3f6002c265ad4974bcecb483d370371f',NULL,NULL);
INSERT INTO "comment" VALUES('7049f52ed39840979549be9a1f5ceafe','243de558f6134e46b4af0ac8d6489eed','e270396fde664787a7324b32f08e100b',NULL,NULL);
INSERT INTO "comment" VALUES('378fd8f6998b41a1a37f2fd2bf4d3682','243de558f6134e46b4af0ac8d6489eed','cc7402e96e3d4d11b4b3be512cee2cc5',NULL,NULL);
INSERT INTO "comment" VALUES('1535f543c4c7437f8ecc21fd8baed102','243de558f6134e46b4af0ac8d6489eed','19cbb8fad8bf49ff99b7ce7511256ebd',NULL,NULL);
INSERT INTO "comment" VALUES('080eba6b856943d7b96a9052edf7ea82','243de558f6134e46b4af0ac8d6489eed','fb6c1ec45d7d460da2a84dc8d69e8517',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('030777be293f451ca2c4cca13f6ef2c9','243de558f6134e46b4af0ac8d6489eed','e639c26ed6b34332a53c1aed8fc68bdb',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('7895f9a1e45c42e8b8617ddfbce9e71e','243de558f6134e46b4af0ac8d6489eed','63db1e817d4d409db415dc5d1948f9e0',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('9e2b3c6eb2184aa39c14017acabda1b9','243de558f6134e46b4af0ac8d6489eed','62089d0bb9d84ed792b964e2dc7a9f6b',0.0,1.0,NULL,0);
INSERT INTO "grade" VALUES('f8621c54da9644e6b71dc6b26d07fa13','243de558f6134e46b4af0ac8d6489eed','ecf9fcbbe70849ddb692e1937c7add1d',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('8cbcd2464b6d4239aef81a842e794c3b','243de558f6134e46b4af0ac8d6489eed','6fc8f554407547a4b436da7e564f1759',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a2d0dbed08ad4b728ec0fa44d643bb86','243de558f6134e46b4af0ac8d6489eed','557587f9eac0468698f323817329b4a9',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('b795b2c6d8e344fe8ec4a8bca0eeb6bb','243de558f6134e46b4af0ac8d6489eed','1d55edf0920b4d49ac312e7fb712baa0',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('8a1ede018d9e43a49d027b142768030b','243de558f6134e46b4af0ac8d6489eed','63c130cbbdf94414a0b12994fc597f68',1.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('e639c26ed6b34332a53c1aed8fc68bdb',1.0,'code');
INSERT INTO "grade_cells" VALUES('63db1e817d4d409db415dc5d1948f9e0',1.0,'code');
INSERT INTO "grade_cells" VALUES('62089d0bb9d84ed792b964e2dc7a9f6b',2.0,'code');
INSERT INTO "grade_cells" VALUES('ecf9fcbbe70849ddb692e1937c7add1d',2.0,'code');
INSERT INTO "grade_cells" VALUES('6fc8f554407547a4b436da7e564f1759',2.0,'code');
INSERT INTO "grade_cells" VALUES('557587f9eac0468698f323817329b4a9',1.0,'code');
INSERT INTO "grade_cells" VALUES('1d55edf0920b4d49ac312e7fb712baa0',1.0,'code');
INSERT INTO "grade_cells" VALUES('63c130cbbdf94414a0b12994fc597f68',1.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('e4fd3a54a14a4a4f94127f2ef93aba09','01_line','a639719135b844d99fbe2b1c4f884301','{"name": "python3", "language": "python"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('72488b36d61a4a569540e8be4821e964');
INSERT INTO "solution_cells" VALUES('90c9b62a16b2476e86c9385600ca2e69');
INSERT INTO "solution_cells" VALUES('dbe7c12324144b3da2bd02dcd47894fd');
INSERT INTO "solution_cells" VALUES('3f6002c265ad4974bcecb483d370371f');
INSERT INTO "solution_cells" VALUES('e270396fde664787a7324b32f08e100b');
INSERT INTO "solution_cells" VALUES('cc7402e96e3d4d11b4b3be512cee2cc5');
INSERT INTO "solution_cells" VALUES('19cbb8fad8bf49ff99b7ce7511256ebd');
INSERT INTO "solution_cells" VALUES('fb6c1ec45d7d460da2a84dc8d69e8517');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('23372808377d42c49a3946ce93c570e9','setup','code',1,'import numpy as np

from autograder import check, progress
from helpers import datasets, explore, plots, regression

size, price = datasets.houses()','6817aeb102c8b2387515a5b4e39ba16f','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('6690009fea49483590693c9aea2d46f4','predict_line','code',0,'def predict_line(x, intercept, slope):
    raise NotImplementedError  # replace this line with your code','77d7eaedf58993e869dfd98e8558f3ad','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('43e7c2fd7a7e4b83ba5c4266c2d0d55f','predict_line_check','code',1,'check("predict_line", predict_line)','4e8f085e7bdbada790a82654ce0db115','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('e77d431729224d7abd6dd7bbc3fe60c5','extension_value','code',0,'extension_value = ...  # replace the dots with your answer','cbc376fd4b89ee7544f60eb4e6105ba0','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('48a441ebe4ac427b8fa4724f670267d4','extension_value_check','code',1,'check("extension_value", extension_value)','fc11bae3042bff233f1eaf42b8d62afd','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('203c23d9f6a54810b11a8589b2643b96','correlation','code',0,'def correlation(x, y):
    raise NotImplementedError  # replace this line with your code','2a1677a9d9df5692aece59b95a22ccea','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('7cc048df39524a71b6eec0d2d42f6150','correlation_check','code',1,'check("correlation", correlation)','8cc11ca90e8b61d5b368abbd3030a0ba','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('221eba16692f4c14a0d0f8a261fcd26f','intercept_formula','code',0,'intercept_formula = """
sum(y - intercept - slope * x) = 0
...
"""','de617aa202077d6f7bb5eef72684a3c0','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('c6382c8748e3404185f9f936a3294884','intercept_formula_check','code',1,'check("intercept_formula", intercept_formula)','c803f402ea10c83ef2c7b25382cac40f','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('e99c24d8a5334ccca6b6a858f8e6bec8','fit_line','code',0,'def fit_line(x, y):
    raise NotImplementedError  # replace this line with your code','b708e39348233a5aa7eeb77b3df0d8d3','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('a1c2503feb5342d9a0d7dbe0634b2914','fit_line_check','code',1,'check("fit_line", fit_line)','0f8a9879614dd678e51675a1616a00d0','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('d29e145e998240ee8f0f51952019f843','mansion_prediction','code',0,'mansion_prediction = ...  # replace the dots with your answer','6df9aa5ab7aae9322d3b2542f7245362','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('feb7205ab6174c5892be20a34923e48c','mansion_prediction_check','code',1,'check("mansion_prediction", mansion_prediction)','3583b88996f545c2ebf297b8a9b75969','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('95af8f96d44d4b01acb1ed7d95b0513c','add_intercept','code',0,'def add_intercept(X):
    raise NotImplementedError  # replace this line with your code','053c6c88c3001b1f19567907242af5e1','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('7300d2f120fe4973ace9a9724cbbdfaf','add_intercept_check','code',1,'check("add_intercept", add_intercept)','f4c5a5417158596a44bddefbce473cf6','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('3e52d855a1b842b59b10986904ded88c','predict','code',0,'def predict(X, theta):
    raise NotImplementedError  # replace this line with your code','3ebc30c0b1dd2a6338ce81f19a73aa83','e4fd3a54a14a4a4f94127f2ef93aba09');
INSERT INTO "source_cell" VALUES('20108971908f427baa532709fc98ae07','predict_check','code',1,'check("predict", predict)','ae1d8ad26b1e592a974bc99d8cfb1cca','e4fd3a54a14a4a4f94127f2ef93aba09');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('made_up_01',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('b4a02c964f9d4497b1d5ffdca4ba5e3c','a639719135b844d99fbe2b1c4f884301','made_up_01',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('243de558f6134e46b4af0ac8d6489eed','b4a02c964f9d4497b1d5ffdca4ba5e3c','e4fd3a54a14a4a4f94127f2ef93aba09',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
