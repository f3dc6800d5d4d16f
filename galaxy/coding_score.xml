<tool id="cdsift_coding_score" name="cdsift score sequences" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>as coding or non-coding</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        cdsift coding-score '$sequences'
        -o '$scores'
        #for $one in $model
            #if $one
                --model '$one'
            #end if
        #end for
        #if 'records' in str($extras)
            --coding-fasta '$records'
        #end if
        #if 'proteins' in str($extras)
            --proteins '$proteins'
        #end if
        --genetic-code '$advanced.genetic_code'
        --strand '$advanced.strand'
        $advanced.scores_only
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="sequences"/>
        <param argument="--model" type="data" format="json" multiple="true" optional="true" label="Your own models" help="Leave this empty to use the ready model, which suits any species."/>
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Also write">
            <option value="records">The sequences called coding</option>
            <option value="proteins">Their translations</option>
        </param>
        <section name="advanced" title="Advanced options">
            <param argument="--genetic-code" type="select" label="Genetic code" help="The NCBI table by which a coding sequence starts, stops and is translated. It changes no score.">
                <expand macro="genetic_codes"/>
            </param>
            <param argument="--strand" type="select" label="Where genes may lie">
                <option value="both" selected="true">On either strand</option>
                <option value="forward">On the strand given, as in stranded RNA-seq: a gene on the other counts against a sequence</option>
                <option value="given">Score the strand given and ignore the other, as the papers do</option>
            </param>
            <param argument="--scores-only" type="boolean" truevalue="--scores-only" falsevalue="" label="Write only the scores" help="This keeps the table small when there are many models."/>
        </section>
    </inputs>
    <outputs>
        <data name="scores" format="tsv" label="${tool.name} on ${on_string}: scores"/>
        <data name="records" format="fasta" label="${tool.name} on ${on_string}: coding sequences">
            <filter>extras and 'records' in extras</filter>
        </data>
        <data name="proteins" format="fasta" label="${tool.name} on ${on_string}: translations">
            <filter>extras and 'proteins' in extras</filter>
        </data>
    </outputs>
    <tests>
        <test expect_failure="true" expect_exit_code="1">
            <param name="sequences" value="protein.fa" ftype="fasta"/>
            <assert_stderr>
                <has_text text="this looks like protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says of each read, contig or transcript whether it codes for protein, on which strand and in which frame. It needs
no training, no alignment and no related genome. A sequence over 320 bp is judged by its best coding stretch.

**Example**

A row for each sequence. A score above zero means coding; *uncertain* means too short to call::

  id     length  score    call       strand  frame  probability  start  end
  read1  150     4.2504   coding     -       1      0.9580       3      149
  read2  150     -2.8310  noncoding  +       0      0.0572       1      150
    ]]></help>
    <citations>
        <expand macro="cdsift_citation"/>
    </citations>
</tool>
