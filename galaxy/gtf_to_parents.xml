<tool id="cdsift_gtf_to_parents" name="cdsift label a genome" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by cutting it into coding and non-coding segments</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0362"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        @SET_GENOME@
        cdsift gtf-to-parents '$genome_path' '$annotation'
        -o '$parents'
        --classes '$classes'
        --species ${shlex.quote(str($species or $genome_name))}
        --protocol '$advanced.protocol'
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <param name="annotation" type="data" format="gtf,gff3,gff,gff3.gz" label="Annotation" help="GTF or GFF3 for the same assembly, with the same sequence names."/>
        <expand macro="text" argument="--species" label="Species" help="It labels the results in reports. By default, the name of the genome's dataset or collection element."/>
        <param argument="--classes" type="select" multiple="true" optional="false" label="Classes to write" help="No base is in two classes, so non-coding leaves out any introns and UTRs that you also choose.">
            <option value="coding" selected="true">Coding</option>
            <option value="noncoding" selected="true">Non-coding</option>
            <option value="intron">Intron</option>
            <option value="utr5">5' UTR</option>
            <option value="utr3">3' UTR</option>
        </param>
        <section name="advanced" title="Advanced options">
            <param argument="--protocol" type="select" label="Labelling rule">
                <option value="default" selected="true">Each base once, without pseudogenes</option>
                <option value="paper">Every CDS row as it stands, as in Newcomb and Sayood</option>
            </param>
        </section>
    </inputs>
    <outputs>
        <data name="parents" format="fasta" label="${tool.name} on ${on_string}: labelled segments"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="genome">
                <param name="source" value="server"/>
                <param name="build" value="yeast"/>
            </conditional>
            <param name="annotation" value="yeast.gff3" ftype="gff3"/>
            <output name="parents">
                <assert_contents>
                    <has_text text="coding_1 class=coding locus=BK006938.2:1802-2953(+) group=gene-YDL248W phase=0 species=Yeast%20excerpt"/>
                    <has_text text="class=noncoding"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="genome">
                <param name="source" value="history"/>
                <param name="fasta" value="archaeon.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="annotation" value="yeast.gff3" ftype="gff3"/>
            <assert_stderr>
                <has_text text="the annotation names BK006938.2; the genome names NC_003552.1"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts an annotated genome into segments, each labelled with its class. This is the first step in training a model
on your own species. Coding segments are in reading order, with their stop codons, and isoforms are merged.

**Example**

A genome and its GFF3 give a FASTA file of records such as::

  >coding_1 class=coding locus=chrIV:1802-2953(+) group=YDL248W phase=0 species=yeast
  ATGAAAGAGAATGAAGTCAAAGATGAG...

Give that file to *cdsift sample fragments*. The job's information says what was left out, and why.
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
    </citations>
</tool>
