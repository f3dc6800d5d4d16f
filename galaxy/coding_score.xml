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
        --strand '$advanced.strand'
        $advanced.scores_only
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="sequences"/>
        <param argument="--model" type="data" format="json" multiple="true" label="Models" help="From any cdsift training tool. Several are applied in one pass."/>
        <section name="advanced" title="Advanced options">
            <param argument="--strand" type="select" label="Strands to try">
                <option value="both" selected="true">Both</option>
                <option value="forward">Only the sequence as given, which is known to be the sense strand</option>
            </param>
            <param argument="--scores-only" type="boolean" truevalue="--scores-only" falsevalue="" label="Write only the scores" help="This keeps the table small when there are many models."/>
        </section>
    </inputs>
    <outputs>
        <data name="scores" format="tsv" label="${tool.name} on ${on_string}: scores"/>
    </outputs>
    <tests>
        <test expect_failure="true" expect_exit_code="1">
            <param name="sequences" value="protein.fa" ftype="fasta"/>
            <param name="model" value="model.json" ftype="json"/>
            <assert_stderr>
                <has_text text="this looks like protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says of each sequence whether it codes for protein. It needs no alignment and no reading frame.

**Example**

A row for each sequence. A score above zero means coding; *uncertain* means too short to call::

  id     length  score    call       strand
  read1  150     1.2504   coding     -
  read2  150     -0.8310  noncoding  +
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
    </citations>
</tool>
