# The categories of OATS courses, each under several names.
instructor: {categories: ["faculty *"], names: [instructor, teacher, teaching, professor, lecturer, teaching staff]}
lectures: {categories: ["presentation *"], names: [lectures, videos, presentation, video lessons, slides and videos]}
assignments: {categories: ["assignments *"], names: [assignments, exercises, homework, quizzes and assignments, projects]}
materials: {categories: ["material *"], names: [materials, readings, course materials, resources, study material]}
grading: {categories: ["grades *"], names: [grading, grades, assessment, marking and feedback]}
workload: {categories: ["course workload"], names: [workload, time required, pace, length and effort]}
relevance: {categories: ["course relatability"], names: [practical relevance, usefulness, real-world application]}
depth: {categories: ["course comprehensiveness"], names: [depth, coverage, level of detail, content depth]}
overall: {categories: ["course general"], names: [overall, general, the course in general, overall opinion]}
