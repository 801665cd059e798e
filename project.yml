title: "spacy-edu"
description: >
  Trains and evaluates the discourse segmenter. To change a variable, give the directory too:
  `spacy project run train . --vars.model paper`. docs/training.md explains each workflow.

vars:
  gum: "https://github.com/amir-zeldes/gum" # a git URL, or a local folder in GUM's layout
  gum_tag: "V11.1.0"
  model: "default" # a config in configs/: default, paper, accurate or fast
  licences: "commercial" # "all" trains on GUM's non-commercial genres too
  split: "dev" # the split to score. Make choices on dev, and score test only once
  version: "0.1.0"
  # For your own corpus. With no base, the language picks the model to adapt.
  corpus: "assets/sample/dep"
  base: ""
  lang: "en"
  parser: "auto"
  # For owners of RST-DT: the folder that holds TRAINING and TEST, and the parser to start from
  rst_dt: "assets/RSTtrees-WSJ-main-1.0"
  rst_model: "default"
  # For the shipped weights. The last three are each a git URL or a local folder.
  text: "assets/text"
  hard_cases: "assets/hard-cases.jsonl"
  treebanks: "assets/treebanks"
  disrpt: "https://github.com/disrpt/latest"
  rrt: "https://github.com/tchewik/bilingualrsp"
  rrg: "https://github.com/tchewik/bilingualrsp"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [fetch, convert, fit, evaluate]
  weights:
    - fetch
    - convert-for-weights
    - train-teacher
    - train-tree-teacher
    - teach
    - teach-trees
    - rebuild-default
    - rebuild-fast
    - rebuild-accurate
    - rebuild-connectives
    - rebuild-parser

commands:
  - name: fetch
    help: "Fetch GUM, or copy it from a local folder"
    script:
      - 'python -m spacy_edu.project fetch "${vars.gum}" ${vars.gum_tag} assets/gum'
    outputs: ["assets/gum"]

  - name: convert
    help: "Convert GUM's splits to DocBins"
    script:
      - "python -m spacy_edu.project convert assets/gum corpus --licences ${vars.licences}"
    deps: ["assets/gum"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy"]

  - name: fit
    help: "Train the two CRFs"
    script:
      - >-
        python -m spacy train configs/${vars.model}.cfg --output training/${vars.model}
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
    deps:
      - "configs/${vars.model}.cfg"
      - "corpus/train.spacy"
      - "corpus/dev.spacy"
      - "spacy_edu/weights/encoders"
    outputs: ["training/${vars.model}/model-best"]

  - name: evaluate
    help: "Score the trained model, on gold words and on raw text"
    script:
      - >-
        python -m spacy_edu evaluate corpus/${vars.split}.spacy
        --model training/${vars.model}/model-best --output metrics/${vars.model}_${vars.split}.json
    deps: ["corpus/${vars.split}.spacy", "training/${vars.model}/model-best"]
    outputs: ["metrics/${vars.model}_${vars.split}.json"]

  - name: package
    help: "Build the trained pipeline into a package for pip"
    script:
      - >-
        python -m spacy package training/${vars.model}/model-best packages --force
        --name edu_${vars.model} --version ${vars.version} --build wheel
        --meta-path configs/package.json
    deps: ["training/${vars.model}/model-best"]
    outputs: ["packages/en_edu_${vars.model}-${vars.version}"]

  - name: adapt
    help: "Adapt a model to your own corpus, or train one for another language"
    script:
      - >-
        python -m spacy_edu train "${vars.corpus}" --output training/custom
        --base "${vars.base}" --lang ${vars.lang} --parser "${vars.parser}"
    deps: ["${vars.corpus}"]
    outputs: ["training/custom"]

  - name: rst-dt
    help: "Train the CRFs afresh on your copy of RST-DT, and score them on its test set"
    script:
      - >-
        python -m spacy_edu convert "${vars.rst_dt}/TRAINING" --force
        --output corpus/rst_dt_train.spacy
      - 'python -m spacy_edu convert "${vars.rst_dt}/TEST" --force --output corpus/rst_dt_test.spacy'
      - >-
        python -m spacy train configs/${vars.model}.cfg --output training/rst_dt
        --paths.train corpus/rst_dt_train.spacy --paths.dev corpus/rst_dt_test.spacy
      - >-
        python -m spacy_edu evaluate corpus/rst_dt_test.spacy
        --model training/rst_dt/model-best --output metrics/rst_dt.json
    deps: ["configs/${vars.model}.cfg", "${vars.rst_dt}"]
    outputs: ["training/rst_dt/model-best", "metrics/rst_dt.json"]

  - name: rst-dt-parser
    help: "Fit the discourse parser to RST-DT's 18 classes of relation, and score it on the test set"
    script:
      - 'python -m spacy_edu.project convert-rst-dt-trees "${vars.rst_dt}" corpus/rst_dt_trees'
      - >-
        python -m spacy_edu train-parser corpus/rst_dt_trees/train.spacy --base "${vars.rst_model}"
        --dev corpus/rst_dt_trees/test.spacy --output training/parser_rst_dt
    deps: ["${vars.rst_dt}"]
    outputs: ["training/parser_rst_dt"]

  - name: export-parser
    help: "Export the compact encoder as an ordinary benepar constituency parser"
    script:
      - "python -m spacy_edu.project export-parser compact training/benepar_gum"
    deps: ["spacy_edu/weights/encoders"]
    outputs: ["training/benepar_gum"]

  # These are the steps of the workflow "weights". Each resumes its training if it is stopped.

  - name: convert-for-weights
    help: "Convert GUM with its discourse trees, with and without its non-commercial genres"
    script:
      - "python -m spacy_edu.project convert assets/gum corpus/all --licences all"
      - "python -m spacy_edu.project convert assets/gum corpus/commercial --licences commercial"
      - "python -m spacy_edu.project convert-trees assets/gum corpus/all corpus/trees"
      - >-
        python -m spacy_edu.project convert-trees assets/gum corpus/commercial
        corpus/commercial_trees
    deps: ["assets/gum"]
    outputs: ["corpus/all", "corpus/commercial", "corpus/trees", "corpus/commercial_trees"]

  - name: train-teacher
    help: "Train the teacher on GUM's commercially usable genres and the hard cases, in two rounds"
    script:
      - >-
        python -m spacy_edu.project train-encoder configs/encoder_teacher.cfg
        corpus/commercial/train.spacy corpus/commercial/dev.spacy training/teacher
        --hard-cases "${vars.hard_cases}" --commercial-only
      - >-
        python -m spacy_edu.project train-encoder configs/encoder_teacher_second.cfg
        corpus/commercial/train.spacy corpus/commercial/dev.spacy training/teacher_second
        --start training/teacher --hard-cases "${vars.hard_cases}" --commercial-only
    deps:
      - "configs/encoder_teacher.cfg"
      - "configs/encoder_teacher_second.cfg"
      - "corpus/commercial"
      - "${vars.hard_cases}"
    outputs: ["training/teacher", "training/teacher_second"]

  - name: train-tree-teacher
    help: "Train a discourse parser on the teacher's adapters"
    script:
      - >-
        python -m spacy_edu.project train-rst-parser configs/parser_teacher.cfg
        corpus/commercial_trees/train.spacy corpus/commercial_trees/dev.spacy training/parser_teacher
    deps: ["configs/parser_teacher.cfg", "corpus/commercial_trees", "training/teacher"]
    outputs: ["training/parser_teacher"]

  - name: teach
    help: "Let the teacher label the plain text that the shallow encoder doubts most"
    script:
      - >-
        python -m spacy_edu.project teach training/teacher_second "${vars.text}" training/lessons
        --words-per-file 30000 --temperature 1.3 --hard-cases "${vars.hard_cases}"
    deps: ["${vars.text}", "training/teacher_second", "${vars.hard_cases}"] # spaCy would join two adjacent variables
    outputs: ["training/lessons"]

  - name: teach-trees
    help: "Let the teacher's parser give discourse trees to pages of the plain text"
    script:
      - >-
        python -m spacy_edu.project teach-trees training/parser_teacher "${vars.text}"
        training/tree_lessons --words-per-file 30000
    deps: ["training/parser_teacher", "${vars.text}"]
    outputs: ["training/tree_lessons"]

  - name: rebuild-default
    help: "Train the compact encoder further, fit the CRFs of default, and ship both"
    script:
      - >-
        python -m spacy_edu.project train-encoder configs/encoder_compact.cfg
        corpus/commercial/train.spacy corpus/commercial/dev.spacy training/encoder_compact
        --start compact --lessons training/lessons --commercial-only
      - "python -m spacy_edu.project ship training/encoder_compact compact"
      - >-
        python -m spacy train configs/default.cfg --output training/shipped_default
        --initialize.components.edu_segmenter.encoder training/encoder_compact
        --paths.train corpus/commercial/train.spacy --paths.dev corpus/commercial/dev.spacy
      - "python -m spacy_edu.project ship training/shipped_default/model-best default"
    deps: ["configs/encoder_compact.cfg", "configs/default.cfg", "training/lessons"]
    outputs: ["training/encoder_compact", "training/shipped_default"]

  - name: rebuild-fast
    help: "Train the shallow encoder further, fit the CRF of fast, and ship both"
    script:
      - >-
        python -m spacy_edu.project train-encoder configs/encoder_shallow.cfg
        corpus/commercial/train.spacy corpus/commercial/dev.spacy training/encoder_shallow
        --start shallow --lessons training/lessons --commercial-only
      - "python -m spacy_edu.project ship training/encoder_shallow shallow"
      - >-
        python -m spacy train configs/fast.cfg --output training/shipped_fast
        --initialize.components.edu_segmenter.encoder training/encoder_shallow
        --paths.train corpus/commercial/train.spacy --paths.dev corpus/commercial/dev.spacy
      - "python -m spacy_edu.project ship training/shipped_fast/model-best fast"
    deps: ["configs/encoder_shallow.cfg", "configs/fast.cfg", "training/lessons"]
    outputs: ["training/encoder_shallow", "training/shipped_fast"]

  - name: rebuild-accurate
    help: "Train the base encoder further on the hard cases, fit the CRFs of accurate, and ship both"
    script:
      - >-
        python -m spacy_edu.project train-encoder configs/encoder_base.cfg
        corpus/all/train.spacy corpus/all/dev.spacy training/encoder_base
        --start base --hard-cases "${vars.hard_cases}"
      - "python -m spacy_edu.project ship training/encoder_base base"
      - >-
        python -m spacy train configs/accurate.cfg --output training/shipped_accurate
        --initialize.components.edu_segmenter.encoder training/encoder_base
        --paths.train corpus/all/train.spacy --paths.dev corpus/all/dev.spacy
      - "python -m spacy_edu.project ship training/shipped_accurate/model-best accurate"
    deps: ["configs/encoder_base.cfg", "configs/accurate.cfg", "corpus/all", "${vars.hard_cases}"]
    outputs: ["training/encoder_base", "training/shipped_accurate"]

  - name: rebuild-connectives
    help: "Train the connective finder on the compact encoder, and ship it"
    script:
      - "python -m spacy_edu.project train-connectives assets/gum compact training/connectives"
      - "python -m spacy_edu.project ship-connectives training/connectives"
    deps: ["assets/gum", "spacy_edu/weights/encoders/compact"]
    outputs: ["training/connectives"]

  - name: rebuild-parser
    help: "Train the default discourse parser further, on the teacher's trees and GUM's, and ship it"
    script:
      - >-
        python -m spacy_edu.project train-rst-parser configs/parser_default.cfg
        corpus/commercial_trees/train.spacy corpus/commercial_trees/dev.spacy training/parser_default
        --lessons training/tree_lessons
      - >-
        python -m spacy_edu.project calibrate training/parser_default corpus/commercial_trees
        training/parser_default
      - "python -m spacy_edu.project ship-rst-parser training/parser_default default"
    deps: ["configs/parser_default.cfg", "corpus/commercial_trees", "training/tree_lessons"]
    outputs: ["training/parser_default"]

  # The rest rebuild the models that learn from no teacher.

  - name: rebuild-paper
    help: "Fit the CRFs of paper to its encoder's trees, and ship them"
    script:
      - >-
        python -m spacy train configs/paper.cfg --output training/shipped_paper
        --paths.train corpus/all/train.spacy --paths.dev corpus/all/dev.spacy
      - "python -m spacy_edu.project ship training/shipped_paper/model-best paper"
    deps: ["configs/paper.cfg", "corpus/all"]
    outputs: ["training/shipped_paper"]

  - name: rebuild-accurate-parser
    help: "Train the accurate discourse parser on the base encoder, and ship it"
    script:
      - >-
        python -m spacy_edu.project train-rst-parser configs/parser_accurate.cfg
        corpus/trees/train.spacy corpus/trees/dev.spacy training/parser_accurate
      - "python -m spacy_edu.project ship-rst-parser training/parser_accurate accurate"
    deps: ["configs/parser_accurate.cfg", "corpus/trees"]
    outputs: ["training/parser_accurate"]

  - name: rebuild-multilingual
    help: "Train the multilingual segmenter and then its discourse parser, and ship both"
    script:
      - >-
        python -m spacy_edu.project convert-languages configs/multilingual.cfg
        "${vars.disrpt}" "${vars.rrt}" corpus/all corpus/languages --rrg "${vars.rrg}"
      - >-
        python -m spacy_edu.project train-multilingual configs/multilingual.cfg corpus/languages
        training/encoder_multilingual
      - >-
        python -m spacy_edu.project fit-multilingual configs/multilingual.cfg corpus/languages
        training/encoder_multilingual training/multilingual
      - "python -m spacy_edu.project ship training/multilingual multilingual"
      - >-
        python -m spacy_edu.project convert-treebanks configs/parser_multilingual.cfg
        "${vars.treebanks}" "${vars.rrg}" corpus/trees corpus/treebanks
      - >-
        python -m spacy_edu.project train-multilingual-parser configs/parser_multilingual_first.cfg
        corpus/treebanks training/parser_multilingual_first
      - >-
        python -m spacy_edu.project train-multilingual-parser configs/parser_multilingual.cfg
        corpus/treebanks training/parser_multilingual
      - "python -m spacy_edu.project ship-rst-parser training/parser_multilingual multilingual"
    deps: ["configs/multilingual.cfg", "configs/parser_multilingual.cfg", "corpus/trees"]
    outputs: ["training/multilingual", "training/parser_multilingual"]

  - name: calibrate
    help: "Calibrate the scores of the accurate and multilingual parsers, each on its own dev set"
    script:
      - "python -m spacy_edu.project calibrate accurate corpus/trees training/calibrated_accurate"
      - "python -m spacy_edu.project ship-rst-parser training/calibrated_accurate accurate"
      - >-
        python -m spacy_edu.project calibrate multilingual corpus/treebanks
        training/calibrated_multilingual
      - "python -m spacy_edu.project ship-rst-parser training/calibrated_multilingual multilingual"
    no_skip: true
